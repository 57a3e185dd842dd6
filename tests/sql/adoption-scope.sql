-- A snapshot deletes within its scope only, and its guards count within it. Soft deletes count as deletes.
CREATE TABLE dbo.Src (Id int, Land varchar(2), City varchar(9), Gone bit, At date);
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1) PRIMARY KEY, Id int NOT NULL, Region varchar(2), City varchar(9),
    Starts date NOT NULL, Ends date);
CREATE TABLE dbo.Everyone (Id int, Land varchar(2));
INSERT INTO dbo.Everyone VALUES (1, 'NO'), (2, 'NO'), (3, 'NO'), (4, 'CH'), (5, 'CH'), (6, 'CH'), (7, 'CH'), (8, 'CH'),
    (9, NULL), (10, NULL);
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'Region, City', @Map = 'Region = Land',
    @ValidFrom = 'Starts', @ValidTo = 'Ends', @ChangeTime = 'At', @Deletes = 'CLOSE', @DeleteWhen = 'Gone = 1',
    @DeleteScope = 'Region', @MaxChangePercent = 70;
INSERT INTO dbo.Src (Id, Land, City) SELECT Id, Land, 'Old' FROM dbo.Everyone;
EXEC scd.LoadShop @AsOf = '2026-01-01', @Output = 'NONE';
-- An empty extract has no scope.
DELETE FROM dbo.Src;
EXEC scd.LoadShop @AsOf = '2026-01-02';
--: new members 0, new versions 0, expired 0, type 1 updates 0
GO
-- Two of all ten would pass, but they are two of Norway's three.
INSERT INTO dbo.Src (Id, Land, City) VALUES (1, 'NO', 'Old');
EXEC scd.LoadShop @AsOf = '2026-01-03';
--! lacks or deletes 2 of the 3 current members in its scope
GO
INSERT INTO dbo.Src (Id, Land, City, Gone) VALUES (2, 'NO', 'Old', 1), (3, 'NO', 'Old', 1);
EXEC scd.LoadShop @AsOf = '2026-01-03';
--! lacks or deletes 2 of the 3 current members in its scope
GO
UPDATE dbo.Src SET Gone = 0, City = 'New';
EXEC scd.LoadShop @AsOf = '2026-01-03';
--! would change 3 of the 3 current members
GO
-- NULL is a scope like any other.
DELETE FROM dbo.Src;
INSERT INTO dbo.Src (Id, Land, City) VALUES (9, NULL, 'Old');
EXEC scd.LoadShop @AsOf = '2026-01-04', @Output = 'NONE';
SELECT Id, Ends FROM dbo.Dim WHERE Ends IS NOT NULL;
--> Id|Ends
--> 10|2026-01-04
GO
-- A member that moves into the scope gets a version there, and does not bring its old region into the scope.
DELETE FROM dbo.Src;
INSERT INTO dbo.Src (Id, Land, City) VALUES (1, 'NO', 'Old'), (2, 'NO', 'Old'), (3, 'NO', 'Old'), (4, 'NO', 'Old');
EXEC scd.LoadShop @AsOf = '2026-01-05';
--: new members 0, new versions 1, expired 1, type 1 updates 0
GO
-- Its old region's next extract lacks it, and does not delete it.
DELETE FROM dbo.Src;
INSERT INTO dbo.Src (Id, Land, City) SELECT Id, Land, 'Old' FROM dbo.Everyone WHERE Id BETWEEN 5 AND 8;
EXEC scd.LoadShop @AsOf = '2026-01-06';
--: new members 0, new versions 0, expired 0, type 1 updates 0
GO
-- A soft delete is dated by its row, unless that is no later than the version's start. Loading it again does nothing.
UPDATE dbo.Src SET Gone = 1, At = '2026-01-08' WHERE Id = 5;
UPDATE dbo.Src SET Gone = 1, At = '2025-06-01' WHERE Id = 6;
EXEC scd.LoadShop @AsOf = '2026-01-10', @Output = 'NONE';
EXEC scd.LoadShop @AsOf = '2026-01-11', @Output = 'NONE';
UPDATE dbo.Src SET Gone = 0, At = '2026-01-12' WHERE Id = 5;
EXEC scd.LoadShop @AsOf = '2026-01-13', @Output = 'NONE';
SELECT Id, Starts, Ends FROM dbo.Dim WHERE Id IN (5, 6) ORDER BY Id, Starts;
--> Id|Starts|Ends
--> 5|2026-01-01|2026-01-08
--> 5|2026-01-12|NULL
--> 6|2026-01-01|2026-01-10
GO
-- A scope's last member can be deleted softly.
DELETE FROM dbo.Src;
INSERT INTO dbo.Src (Id, Gone) VALUES (9, 1);
EXEC scd.LoadShop @AsOf = '2026-01-14', @AllowMassDelete = 'Y', @AllowMassChange = 'Y';
--: new members 0, new versions 0, expired 1, type 1 updates 0
GO
-- A soft delete that carries only its key has NULL for its region. That is no extract of the members without a region.
DELETE FROM dbo.Src;
INSERT INTO dbo.Src (Id, Land, City) VALUES (11, NULL, 'Old');
EXEC scd.LoadShop @AsOf = '2026-01-15', @Output = 'NONE';
DELETE FROM dbo.Src;
INSERT INTO dbo.Src (Id, Land, City, Gone) VALUES (1, 'NO', 'Old', 0), (2, 'NO', 'Old', 0), (3, 'NO', 'Old', 0),
    (4, NULL, NULL, 1);
EXEC scd.LoadShop @AsOf = '2026-01-16', @Output = 'NONE';
SELECT Id FROM dbo.Dim WHERE Ends = '2026-01-16' ORDER BY Id;
--> Id
--> 4
