-- The parts of a business key, named in another order, would find no member.
CREATE TABLE dbo.Src (Land varchar(9), Number varchar(9), City varchar(9));
CREATE TABLE dbo.Tills (Id int, Land varchar(9), Number varchar(9));
CREATE TABLE dbo.Sales (Land varchar(9), Number varchar(9), SoldAt date, ShopKey int);
INSERT INTO dbo.Src VALUES ('NO', '7', 'Oslo');
INSERT INTO dbo.Sales VALUES ('NO', '7', '2026-01-02', NULL);
GO
EXEC scd.CreateDimension 'Shop', 'Src', 'Land, Number';
EXEC scd.LoadShop @Output = 'NONE';
GO
EXEC scd.AssignFactKeys 'Shop', 'Sales', 'ShopKey', 'number, [Land]', 'SoldAt';
--! each of Land, Number, in that order
GO
EXEC scd.CreateDimension 'Till', 'Tills', 'Id', @Follows = 'ShopKey = Shop(Number, Land)';
--! each of Land, Number, in that order
GO
EXEC scd.AssignFactKeys 'Shop', 'Sales', 'ShopKey', 'Land, Number', 'SoldAt';
GO
SELECT ShopKey FROM dbo.Sales;
--> ShopKey
--> 1
