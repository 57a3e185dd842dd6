-- The change time is the clock where the source has none.
CREATE TABLE dbo.Src (Code varchar(9), City varchar(9), At datetime2(6));
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1), Code varchar(9), City varchar(9), Starts datetime2(6), Ends datetime2(6));
INSERT INTO dbo.Src VALUES ('abc', 'Oslo', '2026-01-01'), ('xyz', 'Riga', NULL);
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Code', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @ChangeTime = 'COALESCE(At, SYSDATETIME())';
EXEC scd.LoadShop @Output = 'NONE';
-- The source now spells the key otherwise than the row that is closed.
UPDATE dbo.Src SET Code = 'ABC', City = 'Bern', At = '2026-01-02' WHERE Code = 'abc';
EXEC scd.LoadShop @Output = 'NONE';
UPDATE dbo.Dim SET Ends = '2026-01-01 12:00' WHERE SK = 1;
EXEC scd.UndoLoad 'Shop';
--! load 2 wrote have changed
GO
-- A close writes only the end, so an edit of another column is kept.
UPDATE dbo.Dim SET Ends = '2026-01-02', City = 'typed' WHERE SK = 1;
EXEC scd.UndoLoad 'Shop';
SELECT SK, Code, City, Ends FROM dbo.Dim ORDER BY SK;
--> load_id|kind|load_time|rows_removed|rows_restored
--> 2|load|*|1|1
--> SK|Code|City|Ends
--> 1|abc|typed|NULL
--> 2|xyz|Riga|NULL
