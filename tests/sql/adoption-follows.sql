-- Three levels, with a GUID key at the top: lands, their shops, and the shops' clerks.
CREATE TABLE dbo.LandEvents (Code varchar(2), Name varchar(9), At date);
CREATE TABLE dbo.Shops (Id int, Code varchar(2));
CREATE TABLE dbo.ClerkEvents (Id int, ShopId int, At date);
CREATE TABLE dbo.Land (SK uniqueidentifier NOT NULL DEFAULT NEWID() PRIMARY KEY, Code varchar(2), Name varchar(9),
    Starts date, Ends date);
CREATE TABLE dbo.Shop (SK int IDENTITY(1,1) PRIMARY KEY, Id int, LandKey uniqueidentifier REFERENCES dbo.Land (SK),
    Starts date, Ends date);
CREATE TABLE dbo.Clerk (Id int, ShopKey int REFERENCES dbo.Shop (SK), Starts date, Ends date);
GO
CREATE VIEW dbo.Clerks AS
SELECT c.Id, s.Id AS Shop, l.Name, c.Starts, c.Ends
FROM dbo.Clerk AS c JOIN dbo.Shop AS s ON s.SK = c.ShopKey LEFT JOIN dbo.Land AS l ON l.SK = s.LandKey
WHERE c.Ends IS NULL OR c.Ends > c.Starts
GO
EXEC scd.DefineDimension 'Land', 'Land', 'LandEvents', 'SK', 'Code', @Type2 = 'Name', @ValidFrom = 'Starts',
    @ValidTo = 'Ends', @SourceKind = 'HISTORY', @ChangeTime = 'At';
EXEC scd.DefineDimension 'Shop', 'Shop', 'Shops', 'SK', 'Id', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Follows = 'LandKey = Land(Code)', @Deletes = 'CLOSE';
EXEC scd.DefineDimension 'Clerk', 'Clerk', 'ClerkEvents', @BusinessKey = 'Id', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Follows = 'ShopKey = Shop(ShopId)', @SourceKind = 'FEED', @ChangeTime = 'At';
INSERT INTO dbo.LandEvents VALUES ('CZ', 'Czech R', '2026-01-01');
INSERT INTO dbo.Shops VALUES (1, 'CZ'), (2, NULL);
-- The clerk starts before the shop's first version does.
INSERT INTO dbo.ClerkEvents VALUES (1, 1, '2025-12-01');
EXEC scd.LoadAll @AsOf = '2026-01-01';
GO
-- A change at the top reaches a member that no source row names. A preview shows it and keeps nothing.
DELETE FROM dbo.ClerkEvents;
INSERT INTO dbo.LandEvents VALUES ('CZ', 'Czechia', '2026-01-20');
EXEC scd.LoadAll @AsOf = '2026-02-01', @Execute = 'N';
--> dimension|new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> Land|0|1|1|0|2|1
--> Shop|0|1|1|0|3|2
--> Clerk|0|1|1|0|2|1
--> ...
GO
EXEC scd.LoadAll @AsOf = '2026-02-01';
GO
SELECT Name, Starts, Ends FROM dbo.Clerks ORDER BY Starts;
--> Name|Starts|Ends
--> Czech R|2025-12-01|2026-01-20
--> Czechia|2026-01-20|NULL
GO
EXEC scd.CheckDimension 'Shop', @FailOnViolation = 'Y';
EXEC scd.CheckDimension 'Clerk', @FailOnViolation = 'Y';
GO
EXEC scd.UndoLoad 'Land';
--! dbo.Shop, LandKey holds the key of a version
GO
-- A correction moves the followers' versions, and another withdraws them.
UPDATE dbo.LandEvents SET At = '2026-01-10' WHERE Name = 'Czechia';
EXEC scd.LoadAll @AsOf = '2026-02-02';
GO
SELECT Name, Starts, Ends FROM dbo.Clerks ORDER BY Starts;
--> Name|Starts|Ends
--> Czech R|2025-12-01|2026-01-10
--> Czechia|2026-01-10|NULL
GO
DELETE FROM dbo.LandEvents WHERE Name = 'Czechia';
EXEC scd.LoadAll @AsOf = '2026-02-03';
GO
SELECT Name, Starts, Ends FROM dbo.Clerks ORDER BY Starts;
--> Name|Starts|Ends
--> Czech R|2025-12-01|NULL
GO
-- A parent that arrives late corrects a feed's earlier rows, and gives a snapshot a new version.
EXEC scd.LoadUnknownMember 'Land';
EXEC scd.LoadUnknownMember 'Shop';
INSERT INTO dbo.ClerkEvents VALUES (2, 3, '2026-02-04');
EXEC scd.LoadClerk @Output = 'NONE';
DELETE FROM dbo.ClerkEvents;
INSERT INTO dbo.Shops VALUES (3, 'SK');
EXEC scd.LoadAll @AsOf = '2026-02-06';
INSERT INTO dbo.LandEvents VALUES ('SK', 'Slovakia', '2026-01-01');
EXEC scd.LoadAll @AsOf = '2026-02-08';
GO
SELECT Shop, Name, Starts, Ends FROM dbo.Clerks WHERE Id = 2 ORDER BY Starts;
--> Shop|Name|Starts|Ends
--> 3|Unknown|2026-02-04|2026-02-08
--> 3|Slovakia|2026-02-08|NULL
GO
-- A parent that is closed keeps its followers.
DELETE FROM dbo.Shops WHERE Id = 1;
EXEC scd.LoadShop @AsOf = '2026-02-09', @Output = 'NONE';
EXEC scd.LoadClerk;
--: new members 0, new versions 0, expired 0, type 1 updates 0
GO
-- A top member that names itself is a cycle, unless NULLIF says otherwise.
CREATE TABLE dbo.People (Id int, BossId int, City varchar(9));
CREATE TABLE dbo.Staff (SK int IDENTITY(1,1) PRIMARY KEY, Id int, City varchar(9),
    BossKey int REFERENCES dbo.Staff (SK), Starts date, Ends date);
INSERT INTO dbo.People VALUES (3, 3, 'Oslo'), (2, 3, 'Oslo'), (1, 2, 'Oslo');
GO
EXEC scd.DefineDimension 'Staff', 'Staff', 'People', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts',
    @ValidTo = 'Ends', @Follows = 'BossKey = Staff(BossId)';
EXEC scd.LoadStaff @AsOf = '2026-01-01';
--! in a cycle, at 2026-01-01[ 0:]*: Id = 3\.
GO
EXEC scd.DefineDimension 'Staff', 'Staff', 'People', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts',
    @ValidTo = 'Ends', @Follows = 'BossKey = Staff(NULLIF(BossId, Id))';
EXEC scd.LoadStaff @AsOf = '2026-01-01', @Output = 'NONE';
-- Two who swap places are no cycle, as each is above the other at another time.
UPDATE dbo.People SET BossId = 2;
EXEC scd.LoadStaff @AsOf = '2026-02-01', @Output = 'NONE';
SELECT s.Id, s.Starts, b.Id AS Boss, b.Starts AS BossStarts
FROM dbo.Staff AS s LEFT JOIN dbo.Staff AS b ON b.SK = s.BossKey ORDER BY s.Starts, s.Id;
--> Id|Starts|Boss|BossStarts
--> 1|2026-01-01|2|2026-01-01
--> 2|2026-01-01|3|2026-01-01
--> 3|2026-01-01|NULL|NULL
--> 1|2026-02-01|2|2026-02-01
--> 2|2026-02-01|NULL|NULL
--> 3|2026-02-01|2|2026-02-01
GO
-- A cycle is also found when all but one of its members are absent from the source.
DELETE FROM dbo.People WHERE Id <> 2;
UPDATE dbo.People SET BossId = 1;
EXEC scd.LoadStaff @AsOf = '2026-03-01';
--! in a cycle, at 2026-03-01
--! Id = 1
--! Id = 2
GO
-- An undo removes rows that point at each other under a foreign key.
EXEC scd.UndoLoad 'Staff';
--> load_id|kind|load_time|rows_removed|rows_restored
--> *|load|2026-02-01 00:00:00|3|3
GO
-- An adopted closed version that outlasted its parent's is not split without consent.
CREATE TABLE dbo.Old (SK int, Id int, City varchar(9), BossKey int, Starts date, Ends date);
INSERT INTO dbo.Old VALUES (1, 1, 'Oslo', NULL, '2025-01-01', '2025-03-01'), (2, 1, 'Bern', NULL, '2025-03-01', NULL),
    (3, 2, 'Oslo', 1, '2025-01-01', '2025-06-01'), (4, 2, 'Riga', 2, '2025-06-01', NULL);
DELETE FROM dbo.People;
INSERT INTO dbo.People VALUES (1, NULL, 'Bern'), (2, 1, 'Riga');
GO
EXEC scd.DefineDimension 'Old', 'Old', 'People', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Follows = 'BossKey = Old(BossId)';
--! in closed versions of Id = 2, BossKey is not the key of the version of Old.*@Confirm
GO
EXEC scd.DefineDimension 'Old', 'Old', 'People', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Follows = 'BossKey = Old(BossId)', @Confirm = 'Y';
EXEC scd.LoadOld @AsOf = '2026-01-01', @Output = 'NONE';
SELECT SK, City, BossKey, Starts, Ends FROM dbo.Old WHERE Id = 2 ORDER BY Starts;
--> SK|City|BossKey|Starts|Ends
--> 3|Oslo|1|2025-01-01|2025-03-01
--> 5|Oslo|2|2025-03-01|2025-06-01
--> 4|Riga|2|2025-06-01|NULL
