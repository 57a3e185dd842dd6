-- Times move by their zone's offset on their own day, so an event that comes again in another season is the same event.
--@ allow rowversion
CREATE TABLE dbo.Src (Id int, City varchar(9), At varchar(30));
CREATE TABLE dbo.Zoned (SK int, Id int, City varchar(9), Starts datetimeoffset(0), Ends datetimeoffset(0));
CREATE TABLE dbo.Plain (SK int, Id int, City varchar(9), Starts datetime2(0), Ends datetime2(0));
CREATE TABLE dbo.Sales (Id int, At datetime2(0), SK int);
INSERT INTO dbo.Src VALUES (1, 'Oslo', '2026-01-01 10:00'), (1, 'Bern', '2026-07-01 10:00'), (1, 'Riga', '2026-08-01T10:00:00Z'),
    (1, 'Rome', '2026-12-01 10:00 -05:00');
INSERT INTO dbo.Sales VALUES (1, '2026-07-01 09:59', NULL), (1, '2026-07-01 10:00', NULL);
GO
EXEC scd.DefineDimension 'Zoned', 'Zoned', 'Src', 'SK', 'Id', @ValidFrom = 'Starts', @ValidTo = 'Ends', @Clock = 'Mars Standard Time';
--! @Clock: 'Mars Standard Time' is not
GO
EXEC scd.DefineDimension 'Zoned', 'Zoned', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @SourceKind = 'FEED', @ChangeTime = 'At', @Clock = 'w. europe standard time';
EXEC scd.DefineDimension 'Plain', 'Plain', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @SourceKind = 'FEED', @ChangeTime = 'At', @Clock = 'Europe/Berlin';
EXEC scd.LoadAll @AsOf = '2026-12-02 12:00';
EXEC scd.AssignFactKeys 'Zoned', 'Sales', 'SK', 'Id', 'At';
GO
SELECT z.Starts AS Zoned, p.Starts AS Plain FROM dbo.Zoned AS z JOIN dbo.Plain AS p ON p.City = z.City ORDER BY z.SK;
SELECT SK FROM dbo.Sales ORDER BY At;
SELECT LoadTime FROM scd.Loads ORDER BY DimensionId;
--> Zoned|Plain
--> 2026-01-01 09:00:00+00:00|2026-01-01 10:00:00
--> 2026-07-01 08:00:00+00:00|2026-07-01 10:00:00
--> 2026-08-01 10:00:00+00:00|2026-08-01 12:00:00
--> 2026-12-01 15:00:00+00:00|2026-12-01 16:00:00
--> SK
--> 1
--> 2
--> LoadTime
--> 2026-12-02 11:00:00
--> 2026-12-02 12:00:00
GO
-- In the hour that repeats, a change is marked 02:10 after one that was marked 02:50.
CREATE TABLE dbo.Marked (Id int, City varchar(9), Mark datetime2(0));
CREATE TABLE dbo.Dim (SK int, Id int, City varchar(9), Stamp rowversion);
INSERT INTO dbo.Marked VALUES (1, 'Oslo', '2026-10-25 02:50'), (2, 'Bern', '2026-10-01'), (3, 'Riga', '2026-10-01');
GO
EXEC scd.DefineDimension 'Marked', 'Dim', 'Marked', 'SK', 'Id', @Type1 = 'City', @Watermark = 'Mark';
EXEC scd.LoadMarked @Output = 'NONE';
UPDATE dbo.Marked SET City = 'Chur', Mark = '2026-10-25 02:10' WHERE Id = 2;
UPDATE dbo.Marked SET City = 'Unmarked' WHERE Id = 3;
EXEC scd.LoadMarked @Output = 'NONE';
SELECT City FROM dbo.Dim ORDER BY Id;
--> City
--> Oslo
--> Chur
--> Riga
