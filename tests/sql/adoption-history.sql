-- Histories, end times and sequences, at their edges.
CREATE TABLE dbo.Src (Id int, City varchar(9), Since date, Till date, Step int);
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1) PRIMARY KEY, Id int NOT NULL, City varchar(9), Starts date NOT NULL,
    Ends date);
CREATE TABLE dbo.Sales (Id int, Sold date, ShopKey int);
INSERT INTO dbo.Dim (Id, City, Starts, Ends) VALUES (1, 'Alta', '2025-01-01', '2026-01-01'),
    (1, 'Oslo', '2026-01-01', NULL);
INSERT INTO dbo.Src (Id, City, Since) VALUES (1, 'Oslo', '2026-01-01');
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @SourceKind = 'HISTORY', @ChangeTime = 'Since', @EndTime = 'Till', @Deletes = 'CLOSE';
--! versions of Id = 1 go back further than the source does
GO
INSERT INTO dbo.Src VALUES (1, 'Alta', '2025-01-01', '2026-01-01', NULL);
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @SourceKind = 'HISTORY', @ChangeTime = 'Since', @EndTime = 'Till', @Deletes = 'CLOSE';
EXEC scd.LoadShop;
--: new members 0, new versions 0, expired 0, type 1 updates 0
GO
-- A member that the source does not list is left alone.
DELETE FROM dbo.Src;
INSERT INTO dbo.Src VALUES (2, 'Bern', '2026-01-01', '2026-01-05', NULL), (2, 'Chur', '2026-01-05', NULL, NULL);
EXEC scd.LoadShop;
--: new members 1, new versions 1, expired 0, type 1 updates 0
GO
-- Facts follow a correction once they are keyed again.
INSERT INTO dbo.Sales (Id, Sold) VALUES (2, '2026-01-06');
EXEC scd.AssignFactKeys 'Shop', 'Sales', 'ShopKey', 'Id', 'Sold';
DELETE FROM dbo.Src WHERE City = 'Chur';
UPDATE dbo.Src SET Till = NULL;
EXEC scd.LoadShop @Output = 'NONE';
EXEC scd.AssignFactKeys 'Shop', 'Sales', 'ShopKey', 'Id', 'Sold';
GO
SELECT d.City, d.Starts, d.Ends FROM dbo.Sales AS f JOIN dbo.Dim AS d ON d.SK = f.ShopKey;
--> City|Starts|Ends
--> Bern|2026-01-01|NULL
GO
UPDATE dbo.Src SET Till = '2025-12-31';
EXEC scd.LoadShop;
--! A source row of Id = 2 ends before it starts
GO
UPDATE dbo.Src SET Till = '2999-12-31';
EXEC scd.LoadShop;
--! last source row of Id = 2 ends at 2999-12-31.*NULLIF
GO
UPDATE dbo.Src SET Till = NULL, Since = NULL;
EXEC scd.LoadShop;
--! change time is NULL for Id = 2
GO
UPDATE dbo.Src SET Since = '2026-01-01', Step = 1;
INSERT INTO dbo.Src VALUES (2, 'Sion', '2026-01-01', NULL, 2);
EXEC scd.LoadShop;
--! duplicate rows that disagree.*Id = 2.*@Sequence
GO
-- In a feed, a later row can fill the gap that an end had left. This source's ends are inclusive.
CREATE TABLE dbo.Fed (SK int, Id int, City varchar(9), Starts date, Ends date);
GO
EXEC scd.DefineDimension 'Fed', 'Fed', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @SourceKind = 'FEED', @ChangeTime = 'Since', @EndTime = 'DATEADD(day, 1, NULLIF(Till, ''99991231''))',
    @Deletes = 'CLOSE';
DELETE FROM dbo.Src;
INSERT INTO dbo.Src VALUES (1, 'Oslo', '2026-01-01', '2026-01-04', NULL), (1, 'Oslo', '2026-01-09', '9999-12-31', NULL);
EXEC scd.LoadFed @Output = 'NONE';
SELECT Starts, Ends FROM dbo.Fed ORDER BY Starts;
--> Starts|Ends
--> 2026-01-01|2026-01-05
--> 2026-01-09|NULL
GO
DELETE FROM dbo.Src;
INSERT INTO dbo.Src VALUES (1, 'Oslo', '2026-01-05', '2026-01-08', NULL);
EXEC scd.LoadFed @Output = 'NONE';
SELECT Starts, Ends FROM dbo.Fed WHERE Ends IS NULL OR Ends > Starts;
--> Starts|Ends
--> 2026-01-01|NULL
GO
-- Under @Deletes = 'IGNORE' an end closes nothing.
CREATE TABLE dbo.Lasting (SK int, Id int, City varchar(9), Starts date, Ends date);
GO
EXEC scd.DefineDimension 'Lasting', 'Lasting', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts',
    @ValidTo = 'Ends', @SourceKind = 'HISTORY', @ChangeTime = 'Since', @EndTime = 'Till';
EXEC scd.LoadLasting @Output = 'NONE';
SELECT Starts, Ends FROM dbo.Lasting;
--> Starts|Ends
--> 2026-01-05|NULL
GO
-- In a snapshot the sequence picks among duplicates: as a number, with NULL lowest, whatever their times.
CREATE TABLE dbo.Picked (SK int, Id int, City varchar(9), Starts date, Ends date);
DELETE FROM dbo.Src;
INSERT INTO dbo.Src VALUES (1, 'Nine', '2026-01-09', NULL, 9), (1, 'Ten', '2026-01-01', NULL, 10),
    (1, 'None', '2026-01-09', NULL, NULL);
GO
EXEC scd.DefineDimension 'Picked', 'Picked', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts',
    @ValidTo = 'Ends', @ChangeTime = 'Since', @Sequence = 'Step';
EXEC scd.LoadPicked @AsOf = '2026-02-01', @Output = 'NONE';
EXEC scd.LoadPicked @AsOf = '2026-02-02', @Output = 'NONE';
SELECT City, Starts FROM dbo.Picked;
--> City|Starts
--> Ten|2026-01-01
GO
UPDATE dbo.Src SET Step = 10 WHERE City = 'Nine';
EXEC scd.LoadPicked @AsOf = '2026-02-03';
--! duplicate rows that disagree for Id = 1
GO
-- Change Data Capture: a before-image that arrives alone, or again, does no harm, and can close a renamed key.
CREATE TABLE dbo.Changes (Lsn binary(10), Op int, Id int, City varchar(9), At date);
CREATE TABLE dbo.Captured (SK int, Id int, City varchar(9), Starts date, Ends date);
GO
EXEC scd.DefineDimension 'Captured', 'Captured', 'Changes', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts',
    @ValidTo = 'Ends', @SourceKind = 'FEED', @ChangeTime = 'At', @Sequence = 'Lsn, Op', @Deletes = 'CLOSE',
    @DeleteWhen = 'Op IN (1, 3)';
INSERT INTO dbo.Changes VALUES (0x01, 2, 1, 'Oslo', '2026-01-01'), (0x02, 3, 1, 'Oslo', '2026-01-05');
EXEC scd.LoadCaptured @Output = 'NONE';
DELETE FROM dbo.Changes;
INSERT INTO dbo.Changes VALUES (0x02, 4, 1, 'Bern', '2026-01-05');
EXEC scd.LoadCaptured @Output = 'NONE';
DELETE FROM dbo.Changes;
INSERT INTO dbo.Changes VALUES (0x02, 3, 1, 'Oslo', '2026-01-05'), (0x03, 3, 1, 'Bern', '2026-01-09'),
    (0x03, 4, 2, 'Bern', '2026-01-09');
EXEC scd.LoadCaptured @Output = 'NONE';
SELECT Id, City, Starts, Ends FROM dbo.Captured ORDER BY Starts;
--> Id|City|Starts|Ends
--> 1|Oslo|2026-01-01|2026-01-05
--> 1|Bern|2026-01-05|2026-01-09
--> 2|Bern|2026-01-09|NULL
