CREATE TABLE dbo.Stage (ShopNo int NOT NULL, Name varchar(50), City varchar(50), Modified datetime2(0));
CREATE TABLE dbo.DimShop (ShopKey int IDENTITY(1,1) NOT NULL, ShopNo int NOT NULL, Name varchar(50), City varchar(50));
INSERT INTO dbo.Stage VALUES (1, 'North', 'Oslo', '2026-01-01'), (2, 'Alp', 'Bern', '2026-01-01'),
    (3, 'Amber', 'Riga', '2026-01-01');

EXEC scd.DefineDimension @Dimension = 'Shop', @Target = 'dbo.DimShop', @Source = 'dbo.Stage',
    @SurrogateKey = 'ShopKey', @BusinessKey = 'ShopNo',
    @Type1 = 'Name, City'

EXEC scd.LoadShop @AsOf = '2026-01-02'

UPDATE dbo.Stage SET City = 'Alta', Modified = '2026-01-05' WHERE ShopNo = 1;
UPDATE dbo.Stage SET Name = 'Alpine', Modified = '2026-01-05' WHERE ShopNo = 2;
DELETE FROM dbo.Stage WHERE ShopNo = 3;

-- Recorded:
EXEC scd.LoadShop @AsOf = '2026-01-06'
