CREATE TABLE dbo.Stage (ShopNo int NOT NULL, Name varchar(50), City varchar(50), At datetime2(0), Seq int);
INSERT INTO dbo.Stage VALUES (1, 'North', 'Oslo', '2026-01-01', 1), (2, 'Alp', 'Bern', '2026-01-01', 1),
    (3, 'Amber', 'Riga', '2026-01-01', 1);
CREATE TABLE dbo.DimShop (ShopKey int IDENTITY(1,1) NOT NULL, ShopNo int NOT NULL, Name varchar(50), City varchar(9),
    Hash varbinary(16), ValidFrom datetime2(0) NOT NULL, ValidTo datetime2(0));

EXEC scd.DefineDimension @Dimension = 'Shop', @Target = 'dbo.DimShop', @Source = 'dbo.Stage',
    @BusinessKey = 'ShopNo', @Type1 = 'Name', @Type2 = 'City', @ValidFrom = 'ValidFrom', @ValidTo = 'ValidTo',
    @SurrogateKey = 'ShopKey', @SourceKind = 'FEED', @ChangeTime = 'At', @Computed = 'Hash = HASHBYTES(''MD5'', City)'

EXEC scd.LoadShop @AsOf = '2026-01-01'

EXEC scd.LoadShop @AsOf = '2026-01-02'

EXEC scd.LoadShop @AsOf = '2026-01-03'

EXEC scd.LoadShop @AsOf = '2026-01-04'

UPDATE dbo.Stage SET City = 'Alta', At = '2026-01-05';

-- Recorded:
EXEC scd.LoadShop @AsOf = '2026-01-05'

-- Recorded:
EXEC scd.EraseMember @Dimension = 'Shop', @Key = '1'

-- Recorded:
EXEC scd.RenameMember @Dimension = 'Shop', @Key = '1', @To = '9'
