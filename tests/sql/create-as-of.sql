--@ needs t-sql
CREATE TABLE dbo.Src (Id int, City varchar(4));
INSERT INTO dbo.Src VALUES (1, 'Oslo');
GO
EXEC scd.CreateDimension 'DimShop', @Source = 'Src', @BusinessKey = 'Id';
EXEC scd.LoadDimShop @AsOf = '2026-01-01';
ALTER TABLE dbo.Src ADD Tier int;
GO
UPDATE dbo.Src SET City = 'Bern', Tier = 1;
EXEC scd.LoadDimShop @AsOf = '2026-01-03';
GO
SELECT City, Tier FROM dbo.DimShopAsOf('2026-01-02') WHERE ShopKey > 0;
SELECT City, Tier FROM dbo.DimShopAsOf('2026-01-03') WHERE ShopKey > 0;
--> City|Tier
--> Oslo|1
--> City|Tier
--> Bern|1
