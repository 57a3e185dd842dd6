-- What stops an undo, and what it takes back besides rows.
CREATE TABLE dbo.Src (Id int, City nvarchar(20));
CREATE TABLE dbo.Dim (SK int PRIMARY KEY, Id int NOT NULL, City nvarchar(20), ValidFrom date NOT NULL, ValidTo date);
CREATE TABLE dbo.Sales (Id int, Day date, SK int);
CREATE TABLE dbo.Visits (SK int REFERENCES dbo.Dim (SK));
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'ValidFrom', @ValidTo = 'ValidTo', @JournalLoads = 2;
GO
EXEC scd.UndoLoad 'Shop';
--! No load of Shop is left
GO
INSERT INTO dbo.Src VALUES (1, N'Oslo');
EXEC scd.LoadShop @AsOf = '2026-01-01';
UPDATE dbo.Src SET City = N'Bern';
EXEC scd.LoadShop @AsOf = '2026-01-02';
UPDATE dbo.Src SET City = N'Riga';
EXEC scd.LoadShop @AsOf = '2026-01-03';
EXEC scd.LoadShop @AsOf = '2026-01-09';
UPDATE dbo.Dim SET City = N'RIGA' WHERE SK = 3;
GO
EXEC scd.UndoLoad 'Shop';
--! load 3 wrote have changed.*Id = 1
GO
UPDATE dbo.Dim SET City = N'Riga' WHERE SK = 3;
UPDATE dbo.Dim SET ValidTo = '2026-01-04' WHERE SK = 2;
EXEC scd.UndoLoad 'Shop';
--! load 3 wrote have changed.*Id = 1
GO
UPDATE dbo.Dim SET ValidTo = '2026-01-03' WHERE SK = 2;
INSERT INTO dbo.Dim VALUES (99, 1, N'Rome', '2026-02-01', NULL);
EXEC scd.UndoLoad 'Shop';
--! load 3 wrote have changed.*Id = 1
GO
DELETE FROM dbo.Dim WHERE SK = 99;
INSERT INTO dbo.Visits VALUES (3);
EXEC scd.UndoLoad 'Shop';
--! 1 row of .*Visits
GO
DELETE FROM dbo.Visits;
INSERT INTO dbo.Sales VALUES (1, '2026-01-05', NULL);
EXEC scd.AssignFactKeys 'Shop', 'Sales', 'SK', 'Id', 'Day';
EXEC scd.UndoLoad 'Shop';
--! 1 row of .*Sales
GO
DELETE FROM dbo.Sales;
EXEC scd.UndoLoad 'Shop', @Execute = 'N';
EXEC scd.UndoLoad 'Shop';
EXEC scd.UndoLoad 'Shop';
--> load_id|kind|load_time|rows_removed|rows_restored
--> 3|load|2026-01-03 00:00:00|1|1
--> load_id|kind|load_time|rows_removed|rows_restored
--> 3|load|2026-01-03 00:00:00|1|1
--> load_id|kind|load_time|rows_removed|rows_restored
--> 2|load|2026-01-02 00:00:00|1|1
GO
EXEC scd.UndoLoad 'Shop';
--! does not reach back to load 1
GO
-- The undone loads' times no longer count, but their keys are not given out again.
EXEC scd.LoadShop @AsOf = '2026-01-02', @Output = 'NONE';
SELECT SK, City, ValidTo FROM dbo.Dim ORDER BY SK;
SELECT COUNT(*) AS images FROM scd.Journal_Shop;
--> SK|City|ValidTo
--> 1|Oslo|2026-01-02
--> 4|Riga|NULL
--> images
--> 2
