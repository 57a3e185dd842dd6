-- Restating under @ChangeTime and @FirstValidFrom, with a control table, and its undo.
CREATE TABLE dbo.Src (Id int, Name varchar(9), City varchar(9), At date);
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1) PRIMARY KEY, Id int, Name varchar(9), City varchar(9));
CREATE TABLE dbo.Control (SK int NOT NULL, Id int, Starts date, Ends date, IsCurrent bit);
CREATE TABLE dbo.Sales (Id int, Sold date, shopkey int);
GO
CREATE VIEW dbo.Shops AS
SELECT d.Id, d.Name, d.City, c.Starts, c.Ends, c.IsCurrent FROM dbo.Dim AS d JOIN dbo.Control AS c ON c.SK = d.SK
WHERE d.SK > 0 AND (c.Ends IS NULL OR c.Ends > c.Starts)
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type1 = 'Name', @Type2 = 'City', @ValidFrom = 'Starts',
    @ValidTo = 'Ends', @CurrentFlag = 'IsCurrent', @ControlTable = 'Control', @ChangeTime = 'At',
    @FirstValidFrom = '1900-01-01', @Deletes = 'CLOSE';
INSERT INTO dbo.Src VALUES (1, 'Old', 'Oslo', '2026-01-01');
EXEC scd.LoadShop @AsOf = '2026-01-02';
DELETE FROM dbo.Src;
INSERT INTO dbo.Src VALUES (1, 'New', 'Bern', '2026-01-25'), (2, 'Two', 'Pisa', '2026-01-26');
EXEC scd.LoadShop @AsOf = '2026-01-30';
INSERT INTO dbo.Sales (Id, Sold) VALUES (1, '2026-01-15'), (1, '2026-01-28');
EXEC scd.AssignFactKeys 'Shop', 'Sales', 'shopkey', 'Id', 'Sold';
DELETE FROM dbo.Src;
INSERT INTO dbo.Src VALUES (1, 'Mid', 'Riga', '2026-01-10'), (2, 'Zwei', 'Rome', '2026-01-11');
GO
EXEC scd.LoadShop @Restate = 'Y';
--! @Restate needs @AsOf
GO
EXEC scd.LoadShop @AsOf = '2026-01-15', @Restate = 'Y', @Output = 'NONE';
SELECT * FROM dbo.Shops ORDER BY Id, Starts;
--> Id|Name|City|Starts|Ends|IsCurrent
--> 1|New|Oslo|1900-01-01|2026-01-10|0
--> 1|New|Riga|2026-01-10|2026-01-25|0
--> 1|New|Bern|2026-01-25|NULL|1
--> 2|Two|Rome|1900-01-01|2026-01-26|0
--> 2|Two|Pisa|2026-01-26|NULL|1
GO
EXEC scd.CheckDimension 'Shop', @FailOnViolation = 'Y';
EXEC scd.UndoLoad 'Shop';
GO
SELECT * FROM dbo.Shops ORDER BY Id, Starts;
--> Id|Name|City|Starts|Ends|IsCurrent
--> 1|New|Oslo|1900-01-01|2026-01-25|0
--> 1|New|Bern|2026-01-25|NULL|1
--> 2|Two|Pisa|1900-01-01|NULL|1
GO
-- The message counts the facts, and its call moves the one that is now wrong.
EXEC scd.LoadShop @AsOf = '2026-01-15', @Restate = 'Y', @Output = 'NONE';
--: In 1 row of dbo.Sales, shopkey holds the key of a version that this changes, or of the unknown member. Key them again: EXEC scd.AssignFactKeys 'Shop', @Fact = N'[dbo].[Sales]', @FactKey = N'[shopkey]', @FactBusinessKey = N'Id', @FactTime = N'Sold';
GO
EXEC scd.AssignFactKeys 'Shop', @Fact = N'[dbo].[Sales]', @FactKey = N'[shopkey]', @FactBusinessKey = N'Id',
    @FactTime = N'Sold';
--> fact_rows|keys_changed|unknown_rows
--> 2|1|0
GO
-- The same again changes nothing, and the next night is an ordinary one.
EXEC scd.LoadShop @AsOf = '2026-01-15', @Restate = 'Y';
--: new members 0, new versions 0, expired 0, type 1 updates 0
GO
DELETE FROM dbo.Src;
INSERT INTO dbo.Src VALUES (1, 'New', 'Bern', '2026-01-25'), (2, 'Two', 'Pisa', '2026-01-26');
EXEC scd.LoadShop @AsOf = '2026-01-20';
--! before the previous load's time, 2026-01-30.*@Restate
GO
EXEC scd.LoadShop @AsOf = '2026-01-31';
--: new members 0, new versions 0, expired 0, type 1 updates 0
GO
-- Adopted history keeps its dates, an inferred member is completed in place, and NULL keeps the value of its time.
CREATE TABLE dbo.Rows (Id int, City varchar(30), Tier varchar(9));
CREATE TABLE dbo.Old (SK int PRIMARY KEY, Id int, City varchar(9), Tier varchar(9), Guess bit, Starts date, Ends date);
CREATE TABLE dbo.Visits (Id int, Seen date, OldKey int);
INSERT INTO dbo.Old VALUES (1, 1, 'Oslo', 'Tin', 0, '2025-01-01', '2025-06-01'),
    (2, 1, 'Bern', 'Gold', 0, '2025-06-01', NULL);
INSERT INTO dbo.Rows VALUES (1, 'Bern', NULL);
INSERT INTO dbo.Visits (Id, Seen) VALUES (2, '2025-04-01');
GO
EXEC scd.DefineDimension 'Old', 'Old', 'Rows', 'SK', 'Id', @Type2 = 'City, Tier', @KeepWhenNull = 'Tier',
    @ValidFrom = 'Starts', @ValidTo = 'Ends', @InferredFlag = 'Guess';
EXEC scd.LoadOld @AsOf = '2026-01-01';
EXEC scd.AssignFactKeys 'Old', 'Visits', 'OldKey', 'Id', 'Seen', @InferMembers = 'Y';
DELETE FROM dbo.Rows;
INSERT INTO dbo.Rows VALUES (1, 'Riga', NULL), (2, 'Rome', 'Iron');
EXEC scd.LoadOld @AsOf = '2025-03-01', @Restate = 'Y';
GO
SELECT SK, Id, City, Tier, Guess, Starts, Ends FROM dbo.Old ORDER BY Id, Starts;
--> SK|Id|City|Tier|Guess|Starts|Ends
--> 1|1|Oslo|Tin|0|2025-01-01|2025-03-01
--> 4|1|Riga|Tin|0|2025-03-01|2025-06-01
--> 2|1|Bern|Gold|0|2025-06-01|NULL
--> 3|2|Rome|Iron|0|1900-01-01|NULL
GO
-- A correction whose row is rejected leaves that member as it was.
UPDATE dbo.Rows SET City = CASE Id WHEN 1 THEN 'Kristiansand' ELSE 'Pisa' END;
EXEC scd.LoadOld @AsOf = '2025-03-01', @Restate = 'Y', @MaxRejects = 1, @Output = 'NONE';
SELECT Id, City FROM dbo.Old WHERE Starts <= '2025-04-01' AND (Ends > '2025-04-01' OR Ends IS NULL) ORDER BY Id;
--> Id|City
--> 1|Riga
--> 2|Pisa
GO
-- A follower takes up its parent's restated past at its next load, and can be restated itself.
CREATE TABLE dbo.Lands (Code varchar(2), Name varchar(9));
CREATE TABLE dbo.Towns (Id int, Code varchar(2), Size int);
CREATE TABLE dbo.Land (SK int IDENTITY(1,1) PRIMARY KEY, Code varchar(2), Name varchar(9), Starts date, Ends date);
CREATE TABLE dbo.Town (SK int IDENTITY(1,1) PRIMARY KEY, Id int, Size int, LandKey int REFERENCES dbo.Land (SK),
    Starts date, Ends date);
INSERT INTO dbo.Lands VALUES ('CZ', 'Czech R');
INSERT INTO dbo.Towns VALUES (1, 'CZ', 1);
GO
CREATE VIEW dbo.Atlas AS
SELECT t.Size, l.Name, t.Starts, t.Ends FROM dbo.Town AS t JOIN dbo.Land AS l ON l.SK = t.LandKey
WHERE t.Ends IS NULL OR t.Ends > t.Starts
GO
EXEC scd.DefineDimension 'Land', 'Land', 'Lands', 'SK', 'Code', @Type2 = 'Name', @ValidFrom = 'Starts',
    @ValidTo = 'Ends';
EXEC scd.DefineDimension 'Town', 'Town', 'Towns', 'SK', 'Id', @Type2 = 'Size', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Follows = 'LandKey = Land(Code)';
EXEC scd.LoadAll 'Land, Town', @AsOf = '2026-01-01';
UPDATE dbo.Lands SET Name = 'Czechia';
EXEC scd.LoadAll 'Land, Town', @AsOf = '2026-01-20';
EXEC scd.LoadLand @AsOf = '2026-01-10', @Restate = 'Y';
EXEC scd.LoadTown @AsOf = '2026-01-21';
GO
SELECT * FROM dbo.Atlas ORDER BY Starts;
--> Size|Name|Starts|Ends
--> 1|Czech R|2026-01-01|2026-01-10
--> 1|Czechia|2026-01-10|NULL
GO
UPDATE dbo.Lands SET Name = 'Bohemia';
UPDATE dbo.Towns SET Size = 2;
EXEC scd.LoadAll 'Land, Town', @AsOf = '2026-01-05', @Restate = 'Y';
GO
SELECT * FROM dbo.Atlas ORDER BY Starts;
--> Size|Name|Starts|Ends
--> 1|Czech R|2026-01-01|2026-01-05
--> 2|Bohemia|2026-01-05|2026-01-10
--> 2|Czechia|2026-01-10|2026-01-20
--> 1|Czechia|2026-01-20|NULL
GO
-- What cannot be restated.
CREATE TABLE dbo.Flat (Id int, Size int);
CREATE TABLE dbo.Scoped (Id int, Code varchar(2), Size int, Starts date, Ends date);
GO
EXEC scd.DefineDimension 'Flat', 'Flat', 'Towns', @BusinessKey = 'Id', @Type1 = 'Size';
EXEC scd.LoadFlat @AsOf = '2026-01-01', @Restate = 'Y';
--! no @ValidFrom
GO
EXEC scd.DefineDimension 'Scoped', 'Scoped', 'Towns', @BusinessKey = 'Id', @Type2 = 'Code, Size',
    @ValidFrom = 'Starts', @ValidTo = 'Ends', @Deletes = 'CLOSE', @DeleteScope = 'Code';
EXEC scd.LoadScoped @AsOf = '2026-01-01', @Restate = 'Y';
--! Under @DeleteScope
