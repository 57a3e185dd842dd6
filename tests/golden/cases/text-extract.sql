CREATE TABLE dbo.Stage (ShopNo varchar(10), Rent varchar(20), Opened varchar(20));
CREATE TABLE dbo.DimShop (ShopKey int NOT NULL, ShopNo int NOT NULL, Rent decimal(9,2), Opened date);
INSERT INTO dbo.Stage VALUES ('1', ' 12.50', '05/01/2026');

EXEC scd.DefineDimension @Dimension = 'Shop', @Target = 'dbo.DimShop', @Source = 'dbo.Stage',
    @SurrogateKey = 'ShopKey', @BusinessKey = 'ShopNo',
    @Type1 = 'Rent, Opened',
    @DateOrder = 'DMY'

-- Recorded:
EXEC scd.LoadShop @AsOf = '2026-01-02'
