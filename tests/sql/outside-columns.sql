-- Columns that the definition does not name, in the target and in a control table.
CREATE TABLE dbo.Src (Id int, City varchar(9), Born date, Kind varchar(9));
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1), Id int, City varchar(9), Born date, Kind varchar(9), Year int, Note varchar(9),
    Origin varchar(9) DEFAULT 'load', Batch int);
CREATE TABLE dbo.Control (SK int, Starts date, Ends date, Note varchar(9));
INSERT INTO dbo.Src VALUES (1, 'Oslo', '1990-05-01', 'a');
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City, Born', @Type0 = 'Kind', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @ControlTable = 'Control', @Computed = 'Year = YEAR(Born) + 0 * DATEPART(year, Born)',
    @AfterLoad = 'UPDATE dbo.Dim SET Batch = 7 WHERE Batch IS NULL';
EXEC scd.LoadShop @AsOf = '2026-01-01', @Output = 'NONE';
UPDATE dbo.Dim SET Note = 'mine', Origin = 'hand';
UPDATE dbo.Control SET Note = 'theirs';
UPDATE dbo.Src SET City = 'Bern';
EXEC scd.LoadShop @AsOf = '2026-01-02', @Output = 'NONE';
SELECT City, Year, d.Note, Origin, c.Note AS Other FROM dbo.Dim AS d JOIN dbo.Control AS c ON c.SK = d.SK ORDER BY d.SK;
--> City|Year|Note|Origin|Other
--> Oslo|1990|mine|hand|theirs
--> Bern|1990|mine|load|theirs
GO
-- Copies that differ in a Type 0 column alone disagree.
INSERT INTO dbo.Src VALUES (1, 'Bern', '1990-05-01', 'b');
EXEC scd.LoadShop @AsOf = '2026-01-02';
--! duplicate rows that disagree for Id = 1
GO
UPDATE dbo.Dim SET Origin = 'typed' WHERE SK = 2;
EXEC scd.UndoLoad 'Shop';
--! Values of Origin in rows that load 2 wrote have changed.*Id = 1
GO
UPDATE dbo.Dim SET Origin = 'load' WHERE SK = 2;
UPDATE dbo.Control SET Note = 'typed' WHERE SK = 2;
EXEC scd.UndoLoad 'Shop';
--! Values of Note in rows that load 2
GO
UPDATE dbo.Control SET Note = 'theirs';
ALTER TABLE dbo.Dim ADD Later int;
GO
UPDATE dbo.Dim SET Later = SK;
EXEC scd.UndoLoad 'Shop';
--! Values of Later in rows that load 2
GO
UPDATE dbo.Dim SET Later = 1;
EXEC scd.UndoLoad 'Shop';
EXEC scd.UndoLoad 'Shop';
--! load 1 wrote.*@Confirm
GO
EXEC scd.UndoLoad 'Shop', @Confirm = 'Y';
SELECT COUNT(*) AS versions FROM dbo.Dim;
--> load_id|kind|load_time|rows_removed|rows_restored
--> 1|load|2026-01-01 00:00:00|1|0
--> versions
--> 0
