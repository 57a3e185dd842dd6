-- Renaming and merging under a composite text key, with a control table and a current table.
CREATE TABLE dbo.Src (Land varchar(2), Code varchar(5), City varchar(9));
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1) PRIMARY KEY, Land varchar(2), Code varchar(5), City varchar(9), Shop int);
CREATE TABLE dbo.Control (SK int NOT NULL, Land varchar(2), Code varchar(5), Starts date, Ends date);
CREATE TABLE dbo.Latest (Land varchar(2), Code varchar(5), City varchar(9), Shop int);
CREATE TABLE dbo.Sales (Land varchar(2), Code varchar(5), Sold date, ShopKey int, Shop int);
INSERT INTO dbo.Src VALUES ('NO', 'a', 'Oslo'), ('NO', 'b', 'Alta'), ('SE', 'a', 'Lund');
INSERT INTO dbo.Sales (Land, Code, Sold) VALUES ('NO', 'a', '2026-01-01'), ('NO', 'b', '2026-01-01'),
    ('SE', 'a', '2026-01-01');
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Land, Code', @Type2 = 'City', @ValidFrom = 'Starts',
    @ValidTo = 'Ends', @ControlTable = 'Control', @CurrentTable = 'Latest', @DurableKey = 'Shop', @Deletes = 'CLOSE';
EXEC scd.LoadShop @AsOf = '2026-01-01';
EXEC scd.AssignFactKeys 'Shop', 'Sales', 'ShopKey', 'Land, Code', 'Sold', @FactDurableKey = 'Shop';
UPDATE dbo.Src SET City = 'Moss' WHERE City = 'Oslo';
EXEC scd.LoadShop @AsOf = '2026-01-02';
GO
EXEC scd.RenameMember 'Shop', 'NO, a', 'no, B';
--! another member's key
GO
EXEC scd.RenameMember 'Shop', 'NO, z', 'NO, y';
--! no member with that @Key
GO
EXEC scd.RenameMember 'Shop', 'NO, a', 'c';
--! @To
GO
-- A key that is too long is not cut, whether it is the new one or the old.
EXEC scd.RenameMember 'Shop', 'NO, a', 'NO, toolong';
--! @To
GO
EXEC scd.EraseMember 'Shop', 'NOR, a';
--! @Key
GO
EXEC scd.RenameMember 'Shop', 'NO, a', 'DK, ''o,k''', @Execute = 'N';
SELECT COUNT(*) AS n FROM dbo.Dim WHERE Land = 'DK';
--> versions|journal_rows|remembered_events|rejects|failures
--> 2|*|*|0|0
--> n
--> 0
GO
EXEC scd.RenameMember 'Shop', 'NO, a', 'DK, ''o,k''';
UPDATE dbo.Src SET Land = 'DK', Code = 'o,k' WHERE City = 'Moss';
EXEC scd.LoadShop @AsOf = '2026-01-03';
--: new members 0, new versions 0, expired 0, type 1 updates 0
GO
SELECT SK, Land, Code FROM dbo.Control ORDER BY SK;
SELECT Land, Code, City FROM dbo.Latest ORDER BY Land;
--> SK|Land|Code
--> 1|DK|o,k
--> 2|NO|b
--> 3|SE|a
--> 4|DK|o,k
--> Land|Code|City
--> DK|o,k|Moss
--> NO|b|Alta
--> SE|a|Lund
GO
EXEC scd.MergeMembers 'Shop', 'DK, ''o,k''', 'NO, z';
--! no member with that @Into
GO
EXEC scd.MergeMembers 'Shop', 'DK, ''o,k''', 'SE, a';
SELECT ShopKey, Shop FROM dbo.Sales ORDER BY ShopKey;
--> versions|fact_rows|durable_key
--> 2|1|3
--> ShopKey|Shop
--> 1|3
--> 2|2
--> 3|3
GO
-- Undoing an earlier load brings back neither the old business key nor the old durable key.
EXEC scd.UndoLoad 'Shop';
GO
SELECT Land, Code, City, Shop FROM dbo.Dim WHERE SK = 1;
SELECT Land, Code, City, Shop FROM dbo.Latest ORDER BY Land;
--> Land|Code|City|Shop
--> DK|o,k|Oslo|3
--> Land|Code|City|Shop
--> DK|o,k|Oslo|3
--> NO|b|Alta|2
--> SE|a|Lund|3
GO
-- Later versions keep the shared key, and a new member does not get the one that fell free.
INSERT INTO dbo.Src VALUES ('SE', 'n', 'Kiruna');
EXEC scd.LoadShop @AsOf = '2026-01-04', @Output = 'NONE';
SELECT City, Shop FROM dbo.Dim WHERE City IN ('Moss', 'Kiruna') ORDER BY City;
--> City|Shop
--> Kiruna|4
--> Moss|3
GO
EXEC scd.CheckDimension 'Shop', @FailOnViolation = 'Y';
GO
-- Merging the survivor into a third member must not part it from the one that it took in.
EXEC scd.MergeMembers 'Shop', 'SE, a', 'NO, b';
GO
SELECT DISTINCT Shop FROM dbo.Dim WHERE Code <> 'n';
SELECT DISTINCT Shop FROM dbo.Sales;
--> Shop
--> 2
--> Shop
--> 2
GO
-- A feed remembers its events, and a follower its parents, under the new key.
CREATE TABLE dbo.LandEvents (Code varchar(2), Name varchar(9), At date);
CREATE TABLE dbo.TownEvents (Id int, Code varchar(2), At date);
CREATE TABLE dbo.Land (SK int IDENTITY(1,1) PRIMARY KEY, Code varchar(2), Name varchar(9), Starts date, Ends date);
CREATE TABLE dbo.Town (SK int IDENTITY(1,1) PRIMARY KEY, Id int, LandKey int, Starts date, Ends date);
INSERT INTO dbo.LandEvents VALUES ('CS', 'Czech R', '2026-01-01'), ('CS', 'Czech R', '2026-01-09');
INSERT INTO dbo.TownEvents VALUES (1, 'CS', '2026-01-01');
GO
EXEC scd.DefineDimension 'Land', 'Land', 'LandEvents', 'SK', 'Code', @Type2 = 'Name', @ValidFrom = 'Starts',
    @ValidTo = 'Ends', @SourceKind = 'FEED', @ChangeTime = 'At';
EXEC scd.DefineDimension 'Town', 'Town', 'TownEvents', 'SK', 'Id', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @SourceKind = 'FEED', @ChangeTime = 'At', @Follows = 'LandKey = Land(Code)';
EXEC scd.LoadAll 'Land, Town';
EXEC scd.RenameMember 'Land', 'CS', 'CZ';
DELETE FROM dbo.LandEvents;
DELETE FROM dbo.TownEvents;
INSERT INTO dbo.LandEvents VALUES ('CZ', 'Bohemia', '2026-01-05');
EXEC scd.LoadAll 'Land, Town';
GO
SELECT l.Code, l.Name, t.Starts, t.Ends
FROM dbo.Town AS t LEFT JOIN dbo.Land AS l ON l.SK = t.LandKey ORDER BY t.Starts;
--> Code|Name|Starts|Ends
--> CZ|Czech R|2026-01-01|2026-01-05
--> CZ|Bohemia|2026-01-05|2026-01-09
--> CZ|Czech R|2026-01-09|NULL
GO
-- Letter case alone may change.
EXEC scd.RenameMember 'Land', 'CZ', 'cz';
GO
SELECT DISTINCT Code FROM dbo.Land;
--> Code
--> cz
GO
EXEC scd.MergeMembers 'Land', 'CZ', 'SK';
--! no @DurableKey
GO
-- The unknown member is no member.
EXEC scd.LoadUnknownMember 'Town';
EXEC scd.RenameMember 'Town', '-1', '7';
--! no member with that @Key
GO
EXEC scd.RenameMember 'Town', '1', '-1';
--! another member's key
GO
EXEC scd.RenameMember 'Town', '1', 'one';
--! @To
GO
EXEC scd.EraseMember 'Land', 'cz', @Values = 'Code = ''xx''';
--! scd.RenameMember replaces a business key
