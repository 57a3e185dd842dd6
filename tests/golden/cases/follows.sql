CREATE TABLE dbo.Stage (ShopNo int NOT NULL, Name varchar(50), City varchar(9), OwnerNo int, Region char(2));
CREATE TABLE dbo.DimShop (ShopKey int IDENTITY(1,1) NOT NULL, ShopNo int NOT NULL, Name varchar(50), City varchar(9),
    OwnerKey int, ValidFrom datetime2(0) NOT NULL, ValidTo datetime2(0));
INSERT INTO dbo.Stage VALUES (1, 'North', 'Oslo', NULL, 'NO'), (2, 'Alp', 'Bern', 1, 'CH');

EXEC scd.DefineDimension @Dimension = 'Shop', @Target = 'dbo.DimShop', @Source = 'dbo.Stage',
    @BusinessKey = 'ShopNo', @Type1 = 'Name', @Type2 = 'City', @ValidFrom = 'ValidFrom', @ValidTo = 'ValidTo',
    @SurrogateKey = 'ShopKey', @Follows = 'OwnerKey = Shop(OwnerNo)', @Deletes = 'CLOSE', @DeleteScope = 'Name'

EXEC scd.LoadShop @AsOf = '2026-01-02'

UPDATE dbo.Stage SET City = 'Alta' WHERE ShopNo = 1;

-- Recorded:
EXEC scd.LoadShop @AsOf = '2026-01-03'
