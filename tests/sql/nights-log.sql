-- The states of scd.ShowLoads, undo across a redefinition, failures and retention.
CREATE TABLE dbo.Src (Id int, City varchar(30), Name varchar(9));
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1) PRIMARY KEY, Id int, City varchar(6), Starts date, Ends date);
CREATE TABLE dbo.Sales (ShopKey int REFERENCES dbo.Dim (SK));
INSERT INTO dbo.Src VALUES (1, 'Oslo', 'North');
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @JournalLoads = 2;
EXEC scd.LoadShop @AsOf = '2026-01-01';
UPDATE dbo.Src SET City = 'Bern';
EXEC scd.LoadShop @AsOf = '2026-01-02';
UPDATE dbo.Src SET City = 'Riga';
EXEC scd.LoadShop @AsOf = '2026-01-03';
EXEC scd.LoadShop @AsOf = '2026-01-04';
GO
EXEC scd.ShowLoads 'Shop';
--> *|load_id|*|*|*|*|*|*|state|*|*|*|*|*|*|*|*|*
--> *|4|*|*|*|*|*|*|no change|*|*|*|*|*|*|*|*|*
--> *|3|*|*|*|*|*|*|undoable|*|*|*|*|*|*|*|*|*
--> *|2|*|*|*|*|*|*|journaled|*|*|*|*|*|*|*|*|*
--> *|1|*|*|*|*|*|*|final|*|*|*|*|*|*|*|*|*
GO
-- A fact blocks the undo, and so does an edit.
INSERT INTO dbo.Sales VALUES (3);
EXEC scd.ShowLoads 'Shop', @Top = 2;
--> *|load_id|*|*|*|*|*|*|state|*|*|*|*|*|*|*|*|*
--> *|4|*|*|*|*|*|*|no change|*|*|*|*|*|*|*|*|*
--> *|3|*|*|*|*|*|*|blocked|*|*|*|*|*|*|*|*|*
GO
DELETE FROM dbo.Sales;
UPDATE dbo.Dim SET City = 'Rome' WHERE SK = 3;
EXEC scd.ShowLoads 'Shop', @Top = 2;
--> *|load_id|*|*|*|*|*|*|state|*|*|*|*|*|*|*|*|*
--> *|4|*|*|*|*|*|*|no change|*|*|*|*|*|*|*|*|*
--> *|3|*|*|*|*|*|*|blocked|*|*|*|*|*|*|*|*|*
GO
UPDATE dbo.Dim SET City = 'Riga' WHERE SK = 3;
GO
-- A column is added and loaded. Both that load and the one before the redefinition can be undone.
ALTER TABLE dbo.Dim ADD Name varchar(9);
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type1 = 'Name', @Type2 = 'City', @ValidFrom = 'Starts',
    @ValidTo = 'Ends', @JournalLoads = 2, @RetentionDays = 7;
EXEC scd.LoadShop @AsOf = '2026-01-05';
EXEC scd.UndoLoad 'Shop', @BackTo = '2026-01-02';
GO
SELECT City, Name, Ends FROM dbo.Dim ORDER BY SK;
EXEC scd.ShowLoads 'Shop', @Top = 4;
SELECT COUNT(*) AS signed FROM scd.Loads WHERE UndoneBy = SUSER_SNAME();
--> City|Name|Ends
--> Oslo|NULL|2026-01-02
--> Bern|NULL|NULL
--> *|load_id|*|*|*|*|*|*|state|*|*|*|*|*|*|*|*|undone_by
--> *|5|*|*|*|*|*|*|undone|*|*|*|*|*|*|*|*|*
--> *|4|*|*|*|*|*|*|undone|*|*|*|*|*|*|*|*|*
--> *|3|*|*|*|*|*|*|undone|*|*|*|*|*|*|*|*|*
--> *|2|*|*|*|*|*|*|final|*|*|*|*|*|*|*|*|NULL
--> signed
--> 3
GO
-- A load that wrote a column since dropped cannot be undone, and is not called undoable.
EXEC scd.LoadShop @AsOf = '2026-01-06';
ALTER TABLE dbo.Dim DROP COLUMN Name;
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @RetentionDays = 7;
EXEC scd.ShowLoads 'Shop', @Top = 1;
--> *|load_id|*|*|*|*|*|*|state|*|*|*|*|*|*|*|*|*
--> *|6|*|*|*|*|*|*|blocked|*|*|*|*|*|*|*|*|*
GO
EXEC scd.UndoLoad 'Shop';
--! ran with other columns or types
GO
-- A failure in the caller's transaction goes with its rollback.
UPDATE dbo.Src SET City = 'Kristiansand';
BEGIN TRANSACTION;
GO
EXEC scd.LoadShop @AsOf = '2026-01-07', @RunID = 'inside';
--! Kristiansand
GO
IF @@TRANCOUNT > 0 ROLLBACK;
GO
EXEC scd.LoadShop @AsOf = '2026-01-07', @RunID = 'outside';
--! Kristiansand
GO
EXEC scd.ShowFailures 'Shop';
--> dimension|procedure_name|failed_at|login|run_id|error
--> Shop|scd.LoadDimension|*|*|outside|*
--> Shop|scd.UndoLoad|*|*|NULL|*
GO
-- Rejects and failures older than @RetentionDays go at a day's first load. The log stays.
EXEC scd.LoadShop @AsOf = '2026-01-07', @MaxRejects = 1;
EXEC scd.LoadShop @AsOf = '2026-01-08', @MaxRejects = 1;
UPDATE scd.Rejects SET RejectedAt = DATEADD(day, CASE LoadId WHEN 7 THEN -8 ELSE -6 END, RejectedAt);
UPDATE scd.Failures SET FailedAt = DATEADD(day, CASE RunID WHEN 'outside' THEN -6 ELSE -8 END, FailedAt);
UPDATE scd.Loads SET RanAt = DATEADD(day, -8, RanAt);
EXEC scd.LoadShop @AsOf = '2026-01-09', @MaxRejects = 1;
GO
SELECT LoadId FROM scd.Rejects ORDER BY LoadId;
SELECT RunID FROM scd.Failures;
SELECT COUNT(*) AS loads FROM scd.Loads;
--> LoadId
--> 8
--> 9
--> RunID
--> outside
--> loads
--> 9
