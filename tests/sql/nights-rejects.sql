-- A rejected member is neither changed nor deleted, and no watermark passes it.
--@ allow rowversion
CREATE TABLE dbo.Src (Id int, City varchar(30), Mark int);
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1) PRIMARY KEY, Id int NOT NULL, City varchar(6), Starts date, Ends date,
    Stamp rowversion);
INSERT INTO dbo.Src VALUES (1, 'Oslo', 1), (2, 'Bern', 2), (3, 'Riga', 3), (4, 'Rome', 4);
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Deletes = 'CLOSE', @Watermark = 'Mark', @MaxRejects = 1, @MaxDeletePercent = 25;
EXEC scd.LoadShop @AsOf = '2026-01-01';
UPDATE dbo.Src SET City = 'Kristiansand', Mark = 5 WHERE Id = 1;
UPDATE dbo.Src SET City = 'Chur', Mark = 6 WHERE Id = 2;
GO
-- The load's number overrides the definition's, also when it is 0.
EXEC scd.LoadShop @AsOf = '2026-01-02', @MaxRejects = 0;
--! Kristiansand
GO
EXEC scd.LoadShop @AsOf = '2026-01-02', @Output = 'NONE';
EXEC scd.LoadShop @AsOf = '2026-01-03', @Output = 'NONE';
EXEC scd.ShowRejects 'Shop';
SELECT City, Ends FROM dbo.Dim WHERE Id = 1;
--> load_id|member|column_name|value|reason
--> 3|Id = 1|City|Kristiansand|*
--> City|Ends
--> Oslo|NULL
GO
-- The correction leaves the mark behind the highest.
UPDATE dbo.Src SET City = 'Molde' WHERE Id = 1;
EXEC scd.LoadShop @AsOf = '2026-01-04', @Output = 'NONE';
EXEC scd.ShowRejects 'Shop';
EXEC scd.ShowRejects 'Shop', @LoadID = 2;
SELECT City, Starts FROM dbo.Dim WHERE Id = 1 AND Ends IS NULL;
--> load_id|member|column_name|value|reason
--> load_id|member|column_name|value|reason
--> 2|Id = 1|City|Kristiansand|*
--> City|Starts
--> Molde|2026-01-04
GO
-- A row without a key may be the absent member's, so that is not deleted. Other changes load.
UPDATE dbo.Src SET Id = NULL, Mark = 7 WHERE Id = 4;
UPDATE dbo.Src SET City = 'Cesis', Mark = 8 WHERE Id = 3;
EXEC scd.LoadShop @AsOf = '2026-01-05', @Output = 'NONE';
SELECT Id, City FROM dbo.Dim WHERE Id > 2 AND Ends IS NULL ORDER BY Id;
--> Id|City
--> 3|Cesis
--> 4|Rome
GO
-- @MaxDeletePercent: two of four are too many, and one of four is exactly the limit.
DELETE FROM dbo.Src WHERE Id IS NULL OR Id = 3;
EXEC scd.LoadShop @AsOf = '2026-01-06';
--! lacks 2 of the 4 current members
GO
INSERT INTO dbo.Src VALUES (3, 'Cesis', 8);
EXEC scd.LoadShop @AsOf = '2026-01-06';
--: new members 0, new versions 0, expired 1, type 1 updates 0
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Deletes = 'CLOSE', @MaxDeletePercent = 101;
--! @MaxDeletePercent
GO
-- A bad row and a good one of one member: a snapshot cannot tell which is right.
INSERT INTO dbo.Src VALUES (2, 'Kristiansand', 9);
UPDATE dbo.Src SET City = 'Thun', Mark = 9 WHERE City = 'Chur';
EXEC scd.LoadShop @AsOf = '2026-01-07';
--: new members 0, new versions 0, expired 0, type 1 updates 0
GO
-- A feed loses only the bad event, which takes its place once it is corrected.
CREATE TABLE dbo.Events (Id int, City varchar(30), At varchar(10));
CREATE TABLE dbo.Fed (SK int IDENTITY(1,1) PRIMARY KEY, Id int, City varchar(6), Starts date, Ends date);
CREATE TABLE dbo.Told (SK int IDENTITY(1,1) PRIMARY KEY, Id int, City varchar(6), Starts date, Ends date);
INSERT INTO dbo.Events VALUES (1, 'Oslo', '2026-01-01'), (1, 'Kristiansand', '2026-01-05'), (1, 'Bern', '2026-01-09'),
    (2, 'Riga', '2026-01-01'), (2, 'Cesis', '2026-01-05'), (3, 'Rome', 'soon');
GO
EXEC scd.DefineDimension 'Fed', 'Fed', 'Events', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @SourceKind = 'FEED', @ChangeTime = 'At', @MaxRejects = 2;
EXEC scd.DefineDimension 'Told', 'Told', 'Events', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts',
    @ValidTo = 'Ends', @SourceKind = 'HISTORY', @ChangeTime = 'At', @MaxRejects = 2;
EXEC scd.LoadAll 'Fed, Told';
--: Fed: Rows rejected: 2. EXEC scd.ShowRejects 'Fed' lists them.
--: Told: Rows rejected: 2. EXEC scd.ShowRejects 'Told' lists them.
--> dimension|new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> Fed|2|2|0|0|4|2
--> Told|1|1|0|0|2|1
GO
UPDATE dbo.Events SET City = 'Molde' WHERE City = 'Kristiansand';
UPDATE dbo.Events SET City = 'Daugavpils' WHERE City = 'Cesis';
EXEC scd.LoadAll 'Fed, Told';
GO
-- A history does not withdraw the version whose row has turned bad.
SELECT Id, City, Starts, Ends FROM dbo.Told ORDER BY Id, Starts;
SELECT Id, City, Starts, Ends FROM dbo.Fed ORDER BY Id, Starts;
--> Id|City|Starts|Ends
--> 1|Oslo|2026-01-01|2026-01-05
--> 1|Molde|2026-01-05|2026-01-09
--> 1|Bern|2026-01-09|NULL
--> 2|Riga|2026-01-01|2026-01-05
--> 2|Cesis|2026-01-05|NULL
--> Id|City|Starts|Ends
--> 1|Oslo|2026-01-01|2026-01-05
--> 1|Molde|2026-01-05|2026-01-09
--> 1|Bern|2026-01-09|NULL
--> 2|Riga|2026-01-01|2026-01-05
--> 2|Cesis|2026-01-05|NULL
GO
-- An event without a time is as bad as one with an unreadable time: the member's other events load.
DELETE FROM dbo.Events;
INSERT INTO dbo.Events VALUES (4, 'Pisa', '2026-01-01'), (4, 'Bari', NULL);
EXEC scd.LoadFed @Output = 'NONE';
SELECT City FROM dbo.Fed WHERE Id = 4;
--> City
--> Pisa
GO
-- Members in a cycle are rejected, and the rest load.
CREATE TABLE dbo.People (Id int, BossId int, City varchar(30));
CREATE TABLE dbo.Staff (SK int IDENTITY(1,1) PRIMARY KEY, Id int, City varchar(6), BossKey int, Starts date, Ends date);
INSERT INTO dbo.People VALUES (1, NULL, 'Oslo'), (2, 1, 'Oslo'), (3, 4, 'Bern'), (4, 3, 'Bern');
GO
CREATE VIEW dbo.Chart AS
SELECT s.Id, s.City, b.Id AS Boss, b.City AS BossCity
FROM dbo.Staff AS s LEFT JOIN dbo.Staff AS b ON b.SK = s.BossKey WHERE s.Ends IS NULL
GO
EXEC scd.DefineDimension 'Staff', 'Staff', 'People', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts',
    @ValidTo = 'Ends', @Follows = 'BossKey = Staff(BossId)', @MaxRejects = 2;
EXEC scd.LoadStaff @AsOf = '2026-01-01', @Output = 'NONE';
SELECT * FROM dbo.Chart ORDER BY Id;
EXEC scd.ShowRejects 'Staff';
--> Id|City|Boss|BossCity
--> 1|Oslo|NULL|NULL
--> 2|Oslo|1|Oslo
--> load_id|member|column_name|value|reason
--> 1|Id = 3|NULL|NULL|*
--> 1|Id = 4|NULL|NULL|*
GO
-- The follower of a rejected parent changes, and keeps pointing at the parent's old version.
UPDATE dbo.People SET BossId = 2 WHERE Id = 3;
UPDATE dbo.People SET City = 'Kristiansand' WHERE Id = 1;
UPDATE dbo.People SET City = 'Molde' WHERE Id = 2;
EXEC scd.LoadStaff @AsOf = '2026-01-02', @Output = 'NONE';
SELECT * FROM dbo.Chart ORDER BY Id;
--> Id|City|Boss|BossCity
--> 1|Oslo|NULL|NULL
--> 2|Molde|1|Oslo
--> 3|Bern|2|Molde
--> 4|Bern|3|Bern
GO
-- A rejected follower keeps its own values while its parent changes, and catches up when it is corrected.
UPDATE dbo.People SET City = 'Alta' WHERE Id = 1;
UPDATE dbo.People SET City = 'Kristiansand' WHERE Id = 2;
EXEC scd.LoadStaff @AsOf = '2026-01-03', @Output = 'NONE';
SELECT City FROM dbo.Chart WHERE Id = 2;
--> City
--> Molde
GO
UPDATE dbo.People SET City = 'Moss' WHERE Id = 2;
EXEC scd.LoadStaff @AsOf = '2026-01-04', @Output = 'NONE';
SELECT * FROM dbo.Chart WHERE Id < 4 ORDER BY Id;
--> Id|City|Boss|BossCity
--> 1|Alta|NULL|NULL
--> 2|Moss|1|Alta
--> 3|Bern|2|Moss
GO
-- One row closes a cycle through members that have not changed. It is rejected, and the new member loads.
UPDATE dbo.People SET BossId = 4 WHERE Id = 1;
INSERT INTO dbo.People VALUES (5, NULL, 'Pisa');
EXEC scd.LoadStaff @AsOf = '2026-01-05', @MaxRejects = 4, @Output = 'NONE';
SELECT Id, Boss FROM dbo.Chart WHERE Id IN (1, 5) ORDER BY Id;
--> Id|Boss
--> 1|NULL
--> 5|NULL
