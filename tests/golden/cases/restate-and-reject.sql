CREATE TABLE dbo.Stage (ShopNo int NOT NULL, Name varchar(50), City varchar(50), At datetime2(0), Seq int);
INSERT INTO dbo.Stage VALUES (1, 'North', 'Oslo', '2026-01-01', 1), (2, 'Alp', 'Bern', '2026-01-01', 1),
    (3, 'Amber', 'Riga', '2026-01-01', 1);
CREATE TABLE dbo.DimShop (ShopKey int IDENTITY(1,1) NOT NULL, ShopNo int NOT NULL, Name varchar(50), City varchar(9),
    ValidFrom datetime2(0) NOT NULL, ValidTo datetime2(0));
CREATE TABLE dbo.Sales (ShopNo int, SoldAt datetime2(0), ShopKey int);

EXEC scd.DefineDimension @Dimension = 'Shop', @Target = 'dbo.DimShop', @Source = 'dbo.Stage',
    @BusinessKey = 'ShopNo', @Type1 = 'Name', @Type2 = 'City', @ValidFrom = 'ValidFrom', @ValidTo = 'ValidTo',
    @SurrogateKey = 'ShopKey', @SourceKind = 'SNAPSHOTS', @ChangeTime = 'At', @Deletes = 'CLOSE', @MaxRejects = '5'

INSERT INTO dbo.Stage SELECT ShopNo, Name, City, '2026-01-05', 1 FROM dbo.Stage;

EXEC scd.LoadShop @Output = 'NONE'

EXEC scd.AssignFactKeys @Dimension = 'Shop', @Fact = 'dbo.Sales', @FactKey = 'ShopKey', @FactBusinessKey = 'ShopNo',
    @FactTime = 'SoldAt'

INSERT INTO dbo.Stage VALUES (1, 'North', 'Alta', '2026-01-03', 1), (2, 'Alp', 'Interlaken', '2026-01-03', 1),
    (3, 'Amber', 'Riga', '2026-01-03', 1);

-- Recorded:
EXEC scd.LoadShop @Output = 'NONE'
