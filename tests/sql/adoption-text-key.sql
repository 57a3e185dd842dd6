-- Every procedure works on a table whose surrogate key is text from @Map.
CREATE TABLE dbo.Src (Id int, City varchar(9), Phone varchar(9), Tier varchar(9));
CREATE TABLE dbo.Dim (SK varchar(40) NOT NULL PRIMARY KEY,
    Id int NOT NULL, City varchar(9), Phone varchar(9), Tier varchar(9),
    Starts date NOT NULL, Ends date, IsCurrent bit NOT NULL);
CREATE TABLE dbo.Sales (SaleNo int, Id int, Sold date, ShopKey varchar(40));
CREATE TABLE dbo.Tiers (Id int, Tier varchar(9), Since date);
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @Type1 = 'Phone', @ValidFrom = 'Starts',
    @ValidTo = 'Ends', @CurrentFlag = 'IsCurrent', @Deletes = 'CLOSE',
    @Map = 'SK = CAST(NEWID() AS char(36))';
INSERT INTO dbo.Src (Id, City, Phone) VALUES (1, 'Oslo', 'a'), (2, 'Bern', 'b'), (3, 'Riga', 'c');
EXEC scd.LoadShop @AsOf = '2026-01-01', @Output = 'NONE';
SELECT SK, Id, City, Phone, Starts, Ends, IsCurrent INTO dbo.Kept FROM dbo.Dim;
GO
-- All three members start on one day, so a start alone does not find a row.
UPDATE dbo.Src SET City = 'Alta' WHERE Id = 1;
UPDATE dbo.Src SET Phone = 'new' WHERE Id = 2;
UPDATE dbo.Src SET Id = 4 WHERE Id = 3;
EXEC scd.LoadShop @AsOf = '2026-02-01', @Execute = 'N';
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 1|1|2|1|5|3
--> edit|member|surrogate_key|valid_from|valid_to|changes
--> close|Id = 1|*|2026-01-01 00:00:00|2026-02-01 00:00:00|
--> insert|Id = 1|NULL|2026-02-01 00:00:00|NULL|City: Oslo -> Alta
--> update|Id = 2|*|2026-01-01 00:00:00|NULL|Phone: b -> new
--> close|Id = 3|*|2026-01-01 00:00:00|2026-02-01 00:00:00|
--> insert|Id = 4|NULL|2026-02-01 00:00:00|NULL|*
GO
EXEC scd.LoadShop @AsOf = '2026-02-01', @Output = 'NONE';
SELECT Id, City, Phone, Starts, Ends, IsCurrent FROM dbo.Dim ORDER BY Id, Starts;
--> Id|City|Phone|Starts|Ends|IsCurrent
--> 1|Oslo|a|2026-01-01|2026-02-01|0
--> 1|Alta|a|2026-02-01|NULL|1
--> 2|Bern|new|2026-01-01|NULL|1
--> 3|Riga|c|2026-01-01|2026-02-01|0
--> 4|Riga|c|2026-02-01|NULL|1
GO
EXEC scd.ShowHistory 'Shop', '1';
--> surrogate_key|valid_from|valid_to|state|changes|load_id
--> *|2026-01-01 00:00:00|2026-02-01 00:00:00|closed|City: Oslo; Phone: a|NULL
--> *|2026-02-01 00:00:00|NULL|current|City: Oslo -> Alta|NULL
GO
-- Facts find their versions, or the unknown member, and then hold an undo back.
INSERT INTO dbo.Sales (SaleNo, Id, Sold) VALUES (1, 1, '2026-01-31'), (2, 1, '2026-02-01'), (3, 3, '2026-02-01'),
    (4, 9, '2026-01-05');
EXEC scd.LoadUnknownMember 'Shop', @Show = 'SK, Starts';
EXEC scd.AssignFactKeys 'Shop', 'Sales', 'ShopKey', 'Id', 'Sold';
EXEC scd.AssignFactKeys 'Shop', 'Sales', 'ShopKey', 'Id', 'Sold';
SELECT f.SaleNo, d.City FROM dbo.Sales AS f JOIN dbo.Dim AS d ON d.SK = f.ShopKey ORDER BY f.SaleNo;
--> SK|Starts
--> -1|1900-01-01
--> fact_rows|keys_changed|unknown_rows
--> 4|4|2
--> fact_rows|keys_changed|unknown_rows
--> 4|0|2
--> SaleNo|City
--> 1|Oslo
--> 2|Alta
--> 3|Unknown
--> 4|Unknown
GO
EXEC scd.UndoLoad 'Shop';
--! 1 row of dbo.Sales, ShopKey holds the key
GO
DELETE FROM dbo.Sales;
GO
-- An undo does not take back an edit that was made by hand.
UPDATE dbo.Dim SET City = 'Hand' WHERE Id = 4;
EXEC scd.UndoLoad 'Shop';
--! Id = 4
GO
UPDATE dbo.Dim SET City = 'Riga' WHERE Id = 4;
EXEC scd.UndoLoad 'Shop';
SELECT COUNT(*) AS differences FROM (SELECT SK, Id, City, Phone, Starts, Ends, IsCurrent FROM dbo.Dim WHERE Id > 0
    EXCEPT SELECT * FROM dbo.Kept) AS changed;
SELECT COUNT(*) AS versions FROM dbo.Dim WHERE Id > 0;
--> load_id|kind|load_time|rows_removed|rows_restored
--> *|load|2026-02-01 00:00:00|2|3
--> differences
--> 0
--> versions
--> 3
GO
-- An overlap and a wrong flag are found and mended.
EXEC scd.LoadShop @AsOf = '2026-02-01', @Output = 'NONE';
UPDATE dbo.Dim SET Ends = '2026-02-10' WHERE City = 'Oslo';
UPDATE dbo.Dim SET IsCurrent = 1 WHERE Id = 3;
EXEC scd.CheckDimension 'Shop', @Checks = 'flag_disagrees, overlaps, shared_keys';
--> check_name|violations
--> flag_disagrees|1
--> overlaps|1
--> shared_keys|0
--> check_name|member|surrogate_key|valid_from|valid_to
--> flag_disagrees|Id = 3|*|2026-01-01 00:00:00|2026-02-01 00:00:00
--> overlaps|Id = 1|*|2026-01-01 00:00:00|2026-02-10 00:00:00
GO
EXEC scd.RepairDimension 'Shop', @Execute = 'Y';
EXEC scd.CheckDimension 'Shop', @FailOnViolation = 'Y';
GO
SELECT Id, Ends FROM dbo.Dim WHERE IsCurrent = 0 ORDER BY Id;
--> Id|Ends
--> 1|2026-02-01
--> 3|2026-02-01
GO
-- A backfill splits the version that the new column's history cuts through, and can be undone.
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City, Tier', @Type1 = 'Phone',
    @ValidFrom = 'Starts', @ValidTo = 'Ends', @CurrentFlag = 'IsCurrent', @Deletes = 'CLOSE',
    @Map = 'SK = CAST(NEWID() AS char(36))';
INSERT INTO dbo.Tiers VALUES (1, 'Low', '2025-01-01'), (1, 'High', '2026-01-15');
EXEC scd.BackfillAttribute 'Shop', 'Tier', @Source = 'Tiers', @ChangeTime = 'Since';
GO
SELECT City, Tier, Starts, Ends FROM dbo.Dim WHERE Id = 1 ORDER BY Starts;
--> City|Tier|Starts|Ends
--> Oslo|Low|2026-01-01|2026-01-15
--> Oslo|High|2026-01-15|2026-02-01
--> Alta|High|2026-02-01|NULL
GO
EXEC scd.CheckDimension 'Shop', @FailOnViolation = 'Y';
EXEC scd.UndoLoad 'Shop';
GO
SELECT City, Tier, Starts, Ends FROM dbo.Dim WHERE Id = 1 ORDER BY Starts;
--> City|Tier|Starts|Ends
--> Oslo|NULL|2026-01-01|2026-02-01
--> Alta|NULL|2026-02-01|NULL
GO
-- A corrected history moves one version's start onto another's old one, and an undo moves both back.
CREATE TABLE dbo.Moves (Id int, City varchar(9), At date);
CREATE TABLE dbo.Moved (SK varchar(40) NOT NULL PRIMARY KEY,
    Id int NOT NULL, City varchar(9), Starts date NOT NULL, Ends date);
GO
EXEC scd.DefineDimension 'Moved', 'Moved', 'Moves', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts',
    @ValidTo = 'Ends', @SourceKind = 'HISTORY', @ChangeTime = 'At',
    @Map = 'SK = CAST(NEWID() AS char(36))';
INSERT INTO dbo.Moves VALUES (1, 'Oslo', '2026-01-01'), (1, 'Bern', '2026-01-05'), (1, 'Riga', '2026-01-09');
EXEC scd.LoadMoved @Output = 'NONE';
UPDATE dbo.Moves SET At = DATEADD(day, 4, At);
EXEC scd.LoadMoved @Output = 'NONE';
SELECT City, Starts, Ends FROM dbo.Moved WHERE Ends IS NULL OR Ends > Starts ORDER BY Starts;
--> City|Starts|Ends
--> Oslo|2026-01-05|2026-01-09
--> Bern|2026-01-09|2026-01-13
--> Riga|2026-01-13|NULL
GO
EXEC scd.CheckDimension 'Moved', @FailOnViolation = 'Y';
EXEC scd.UndoLoad 'Moved';
GO
SELECT City, Starts, Ends FROM dbo.Moved ORDER BY Starts;
--> City|Starts|Ends
--> Oslo|2026-01-01|2026-01-05
--> Bern|2026-01-05|2026-01-09
--> Riga|2026-01-09|NULL
GO
-- A row that was withdrawn is no obstacle when a version starts at its time again.
DELETE FROM dbo.Moves;
INSERT INTO dbo.Moves VALUES (1, 'Oslo', '2026-01-01'), (1, 'Riga', '2026-01-09');
EXEC scd.LoadMoved @Output = 'NONE';
UPDATE dbo.Moves SET At = '2026-01-05' WHERE City = 'Riga';
EXEC scd.LoadMoved @Output = 'NONE';
INSERT INTO dbo.Moves VALUES (1, 'Graz', '2026-01-20');
EXEC scd.LoadMoved @Output = 'NONE';
SELECT City, Starts, Ends FROM dbo.Moved WHERE Ends IS NULL OR Ends > Starts ORDER BY Starts;
--> City|Starts|Ends
--> Oslo|2026-01-01|2026-01-05
--> Riga|2026-01-05|2026-01-20
--> Graz|2026-01-20|NULL
GO
EXEC scd.CheckDimension 'Moved', @FailOnViolation = 'Y';
GO
-- Two versions with one start cannot be told apart.
UPDATE dbo.Moved SET Starts = '2026-01-01' WHERE City = 'Riga' AND Ends = '2026-01-20';
EXEC scd.CheckDimension 'Moved', @Checks = 'shared_keys';
--> check_name|violations
--> shared_keys|2
--> ...
GO
INSERT INTO dbo.Moves VALUES (1, 'Pisa', '2026-02-01');
EXEC scd.LoadMoved;
--! Two versions of Id = 1 have the same start
GO
-- A key that is made from the source row is written once, and survives an overwrite of that row.
CREATE TABLE dbo.Stamped (Id int, City varchar(9), At date);
CREATE TABLE dbo.Named (SK varchar(20) NOT NULL PRIMARY KEY, Id int NOT NULL, City varchar(9), Starts date, Ends date);
GO
EXEC scd.DefineDimension 'Named', 'Named', 'Stamped', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts',
    @ValidTo = 'Ends', @Map = 'SK = CONCAT(Id, City)';
INSERT INTO dbo.Stamped (Id, City) VALUES (1, 'Oslo');
EXEC scd.LoadNamed @AsOf = '2026-01-01', @Output = 'NONE';
UPDATE dbo.Stamped SET City = 'Bren';
EXEC scd.LoadNamed @AsOf = '2026-02-01 08:00', @Output = 'NONE';
UPDATE dbo.Stamped SET City = 'Bern';
EXEC scd.LoadNamed @AsOf = '2026-02-01 09:00', @Output = 'NONE';
EXEC scd.ShowHistory 'Named', '1';
--> surrogate_key|valid_from|valid_to|state|changes|load_id
--> 1Oslo|2026-01-01 00:00:00|2026-02-01 00:00:00|closed|City: Oslo|NULL
--> 1Bren|2026-02-01 00:00:00|NULL|current|City: Oslo -> Bern|NULL
GO
EXEC scd.BackfillAttribute 'Named', 'SK';
--! SK is the surrogate key, which never changes
GO
-- Such a key must not repeat, and there is none for the later part of a version that a backfill splits.
UPDATE dbo.Stamped SET City = 'Oslo';
EXEC scd.LoadNamed @AsOf = '2026-03-01';
--! A new row would get a SK that is NULL or another row's, for Id = 1
GO
UPDATE dbo.Stamped SET City = 'Bern';
ALTER TABLE dbo.Stamped ADD Tier varchar(9);
ALTER TABLE dbo.Named ADD Tier varchar(9);
GO
EXEC scd.DefineDimension 'Named', 'Named', 'Stamped', 'SK', 'Id', @Type2 = 'City, Tier', @ValidFrom = 'Starts',
    @ValidTo = 'Ends', @Map = 'SK = CONCAT(Id, City)';
GO
EXEC scd.BackfillAttribute 'Named', 'Tier', @Source = 'Tiers', @ChangeTime = 'Since';
--! later part of a split version
