CREATE TABLE dbo.Src (Id int, City varchar(9));
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1), Id int, City varchar(9), Starts datetime2(0), Ends datetime2(0));
INSERT INTO dbo.Src VALUES (1, 'Oslo');
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends';
EXEC scd.LoadShop @AsOf = '2026-01-01';
UPDATE dbo.Src SET City = 'Bern';
EXEC scd.LoadShop @AsOf = '2026-01-03';
EXEC scd.LoadShop @AsOf = '2026-01-04';
UPDATE dbo.Src SET City = 'Riga';
EXEC scd.LoadShop @AsOf = '2026-01-05';
EXEC scd.LoadShop @AsOf = '2026-01-02 10:00';
--! EXEC scd.UndoLoad 'Shop', @BackTo = '2026-01-02 10:00:00'
GO
EXEC scd.UndoLoad 'Shop', @BackTo = '2026-01-01', @Execute = 'N';
--> load_id|kind|load_time|rows_removed|rows_restored
--> 4|load|2026-01-05 00:00:00|1|1
--> 3|load|2026-01-04 00:00:00|0|0
--> 2|load|2026-01-03 00:00:00|1|1
GO
-- The earliest of them cannot be undone, so none is.
UPDATE dbo.Dim SET City = 'typed' WHERE SK = 2;
EXEC scd.UndoLoad 'Shop', @BackTo = '2026-01-01';
--! load 2 wrote have changed
GO
UPDATE dbo.Dim SET City = 'Bern' WHERE SK = 2;
SELECT COUNT(*) AS versions FROM dbo.Dim;
EXEC scd.UndoLoad 'Shop', @BackTo = '2026-01-03';
EXEC scd.UndoLoad 'Shop', @BackTo = '2026-01-03';
--: Shop has no change to take back that is later than 2026-01-03.
--> versions
--> 3
--> load_id|kind|load_time|rows_removed|rows_restored
--> 4|load|2026-01-05 00:00:00|1|1
--> 3|load|2026-01-04 00:00:00|0|0
--> load_id|kind|load_time|rows_removed|rows_restored
GO
-- One load dated ahead does not drag the next ones after it.
EXEC scd.LoadShop @AsOf = '2999-01-01', @AllowFuture = 'Y';
EXEC scd.LoadShop;
--! 2999-01-01.*@AllowFuture.*EXEC scd.UndoLoad 'Shop', @BackTo = '2
GO
DECLARE @now datetime2 = SYSDATETIME();
EXEC scd.UndoLoad 'Shop', @BackTo = @now;
EXEC scd.LoadShop @Output = 'NONE';
SELECT City FROM dbo.Dim WHERE Ends IS NULL AND Starts < '2999-01-01';
--> load_id|kind|load_time|rows_removed|rows_restored
--> 5|load|2999-01-01 00:00:00|1|1
--> City
--> Riga
