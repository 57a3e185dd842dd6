-- scd.CreateDimension, the *, and a table that follows its source.
CREATE TABLE dbo.Src (Id int, Name varchar(5), City varchar(4), Rent decimal(5, 1), Staff smallint, Seen date);
INSERT INTO dbo.Src VALUES (1, 'North', 'Oslo', 10.5, 3, '2026-01-01'), (2, 'Alp', 'Bern', 7, 2, '2026-01-01');
GO
EXEC scd.CreateDimension 'Shop', @Source = 'Src', @BusinessKey = 'Id', @Execute = 'N';
GO
SELECT OBJECT_ID('dbo.DimShop') AS made, OBJECT_ID('scd.Dimensions') AS store;
--> made|store
--> NULL|NULL
GO
EXEC scd.CreateDimension 'Shop', @Source = 'Src', @BusinessKey = 'Ids', @Type1 = 'Nme';
--! @BusinessKey: .* no column Ids. Did you mean Id
--! @Type1: .* no column Nme
GO
EXEC scd.CreateDimension 'Shop', @Source = 'Src', @BusinessKey = 'Id', @Type1 = '*', @Type2 = '*';
--! One \*
GO
EXEC scd.CreateDimension 'Shop', @Source = 'Src', @BusinessKey = 'Id', @Type1 = 'Name', @Ignore = 'Seen',
    @Type3 = 'OldCity = City', @Deletes = 'TOMBSTONE', @Computed = 'Hash = HASHBYTES(''MD5'', Name)';
EXEC scd.LoadShop @AsOf = '2026-01-01', @Output = 'NONE';
UPDATE dbo.Src SET Seen = '2026-01-02';
EXEC scd.LoadShop @AsOf = '2026-01-02';
--: new members 0, new versions 0, expired 0, type 1 updates 0
GO
EXEC scd.CreateDimension 'Shop', @Source = 'Src', @BusinessKey = 'Id';
--! DimShop is there already
GO
CREATE TABLE dbo.Dated (Id int, ValidFrom date);
GO
EXEC scd.CreateDimension 'Dated', 'Dated', 'Id';
--! source has a column ValidFrom.*@Ignore
GO
-- Every column grows, and one is new. Only the shop that moved gets a version.
DROP TABLE dbo.Src;
GO
CREATE TABLE dbo.Src (Id bigint, Name nvarchar(3), City varchar(12), Rent decimal(4, 2), Staff int, Seen date,
    Tier char(1));
INSERT INTO dbo.Src VALUES (1, N'Åå', 'Trondheim', 10.5, 3, NULL, 'A'), (2, N'Alp', 'Bern', 7, 2, NULL, 'B'),
    (5000000000, N'東京', 'Tokyo', 1.25, 70000, NULL, NULL);
GO
EXEC scd.LoadShop @AsOf = '2026-01-03', @Execute = 'N';
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 1|1|1|1|4|3
--> ...
GO
SELECT Tier FROM dbo.DimShop;
--! Tier
GO
EXEC scd.LoadShop @AsOf = '2026-01-03';
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 1|1|1|1|4|3
GO
SELECT Id, Name, City, OldCity, Rent, Staff, Tier FROM dbo.DimShopCurrent WHERE ShopKey > 0 ORDER BY Id;
--> Id|Name|City|OldCity|Rent|Staff|Tier
--> 1|Åå|Trondheim|Oslo|10.5|3|A
--> 2|Alp|Bern|NULL|7|2|B
--> 5000000000|東京|Tokyo|NULL|1.25|70000|NULL
GO
-- The load, the filling and the first load are undone in turn, and loading again makes no false version.
EXEC scd.UndoLoad 'Shop';
EXEC scd.UndoLoad 'Shop';
GO
SELECT Id, City, Tier FROM dbo.DimShop WHERE ShopKey > 0 ORDER BY Id;
--> Id|City|Tier
--> 1|Oslo|NULL
--> 2|Bern|NULL
GO
EXEC scd.LoadShop @AsOf = '2026-01-03';
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 1|1|1|1|4|3
GO
-- A type that is no widening leaves the column as it is, and the values must fit.
ALTER TABLE dbo.Src DROP COLUMN Staff;
GO
EXEC scd.LoadShop @AsOf = '2026-01-04';
--! no longer has the column Staff.*@Ignore
GO
ALTER TABLE dbo.Src ADD Staff varchar(9);
GO
UPDATE dbo.Src SET Staff = 'few';
EXEC scd.LoadShop @AsOf = '2026-01-04';
--! Staff is int.*'few'
GO
EXEC scd.AlterDimension 'Shop', @Ignore = 'Staff';
--! The new @Ignore leaves out Seen, so the \* in @Type2 would cover it
GO
EXEC scd.AlterDimension 'Shop', @Ignore = 'Seen, Staff';
--: @Ignore was 'Seen', and is now 'Seen, Staff'.
GO
EXEC scd.LoadShop @AsOf = '2026-01-04';
--: new members 0, new versions 0, expired 0, type 1 updates 0
GO
EXEC scd.AlterDimension 'Shop', @Reset = 'SchemaChanges';
--: @SchemaChanges was 'FOLLOW', and is now 'KEEP'.
GO
ALTER TABLE dbo.Src ADD Floors int;
GO
EXEC scd.LoadShop @AsOf = '2026-01-05';
SELECT Floors FROM dbo.DimShop;
--! Floors
GO
EXEC scd.AlterDimension 'Shop', @Reset = 'Ignor';
--! Did you mean Ignore
GO
SELECT COUNT(*) AS revisions, COUNT(LoginName) AS signed, COUNT(DefinedAt) AS dated FROM scd.Revisions;
--> revisions|signed|dated
--> 4|4|4
