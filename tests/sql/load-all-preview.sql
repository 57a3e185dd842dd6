-- A later dimension reads what an earlier one would write.
CREATE TABLE dbo.Cities (City varchar(9));
CREATE TABLE dbo.DimCity (SK int, City varchar(9));
CREATE TABLE dbo.Shops (Id int, City varchar(9));
CREATE TABLE dbo.DimShop (SK int, Id int, CityKey int);
INSERT INTO dbo.Cities VALUES ('Oslo');
INSERT INTO dbo.Shops VALUES (1, 'Oslo');
GO
CREATE VIEW dbo.KeyedShops AS SELECT s.Id, c.SK AS CityKey FROM dbo.Shops AS s JOIN dbo.DimCity AS c ON c.City = s.City
GO
EXEC scd.DefineDimension 'City', 'DimCity', 'Cities', 'SK', 'City';
EXEC scd.DefineDimension 'Shop', 'DimShop', 'KeyedShops', 'SK', 'Id', @Type1 = 'CityKey';
EXEC scd.LoadAll @Execute = 'N';
SELECT (SELECT COUNT(*) FROM dbo.DimCity) + (SELECT COUNT(*) FROM scd.Loads) AS written;
--> dimension|new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> City|1|0|0|0|1|1
--> Shop|1|0|0|0|1|1
--> edit|member|surrogate_key|valid_from|valid_to|changes
--> insert|City = 'Oslo'|NULL|*|NULL|
--> edit|member|surrogate_key|valid_from|valid_to|changes
--> insert|Id = 1|NULL|*|NULL|CityKey: 1
--> written
--> 0
