CREATE TABLE dbo.Stage (ShopNo int NOT NULL, Name varchar(50), City varchar(9), At date, Until date, Seq int);
CREATE TABLE dbo.DimShop (ShopNo int NOT NULL, Name varchar(50), City varchar(9), ValidFrom int NOT NULL, ValidTo int);
INSERT INTO dbo.Stage VALUES (1, 'North', 'Oslo', '2026-01-01', NULL, 1);

EXEC scd.DefineDimension @Dimension = 'Shop', @Target = 'dbo.DimShop', @Source = 'dbo.Stage',
    @BusinessKey = 'ShopNo', @Type1 = 'Name', @Type2 = 'City', @ValidFrom = 'ValidFrom', @ValidTo = 'ValidTo',
    @SourceKind = 'HISTORY', @ChangeTime = 'At', @EndTime = 'Until', @Deletes = 'CLOSE', @Sequence = 'Seq',
    @KeepWhenNull = 'City, Name'

EXEC scd.LoadShop @AsOf = '2026-01-02'

INSERT INTO dbo.Stage VALUES (1, NULL, 'Bern', '2026-01-03', NULL, 1), (1, 'Alp', NULL, '2026-01-03', '2026-01-05', 2);

-- Recorded:
EXEC scd.LoadShop @AsOf = '2026-01-06'

-- Recorded:
EXEC scd.UndoLoad @Dimension = 'Shop'
