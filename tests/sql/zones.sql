-- Times with offsets are ordered as instants, whatever their wall clocks say.
CREATE TABLE dbo.Src (Id int, City nvarchar(20), At datetimeoffset(0));
CREATE TABLE dbo.Zoned (SK int, Id int, City nvarchar(20), Starts datetimeoffset(0), Ends datetimeoffset(0));
CREATE TABLE dbo.Plain (SK int, Id int, City nvarchar(20), Starts datetime2(0), Ends datetime2(0));
GO
EXEC scd.DefineDimension 'Zoned', 'Zoned', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @ChangeTime = 'At', @OpenEnd = '9999-12-31';
EXEC scd.DefineDimension 'Plain', 'Plain', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @ChangeTime = 'At', @SourceKind = 'FEED';
INSERT INTO dbo.Src VALUES (1, N'Tokyo', '2026-03-02 08:00 +09:00');
EXEC scd.LoadAll @AsOf = '2026-03-02 00:00Z';
UPDATE dbo.Src SET City = N'Denver', At = '2026-03-01 18:00 -07:00';
EXEC scd.LoadAll @AsOf = '2026-03-02 02:00Z';
UPDATE dbo.Src SET City = N'Sydney', At = '2026-03-02 11:00 +11:00';
EXEC scd.LoadAll @AsOf = '2026-03-02 05:00 +02:00';
GO
SELECT City, Starts, Ends FROM dbo.Zoned ORDER BY Starts;
SELECT City, Starts, Ends FROM dbo.Plain ORDER BY Starts;
--> City|Starts|Ends
--> Tokyo|2026-03-01 23:00:00+00:00|2026-03-02 01:00:00+00:00
--> Denver|2026-03-02 01:00:00+00:00|2026-03-02 03:00:00+00:00
--> Sydney|2026-03-02 03:00:00+00:00|9999-12-31 00:00:00+00:00
--> City|Starts|Ends
--> Tokyo|2026-03-01 23:00:00|2026-03-02 00:00:00
--> Sydney|2026-03-02 00:00:00|2026-03-02 01:00:00
--> Denver|2026-03-02 01:00:00|NULL
GO
CREATE TABLE dbo.Facts (Id int, At datetimeoffset(0), SK int);
INSERT INTO dbo.Facts VALUES (1, '2026-03-01 20:30 -05:00', NULL);
GO
EXEC scd.AssignFactKeys 'Zoned', 'Facts', 'SK', 'Id', 'At';
EXEC scd.UndoLoad 'Zoned';
GO
SELECT d.City, d.Ends FROM dbo.Facts AS f JOIN dbo.Zoned AS d ON d.SK = f.SK;
--> City|Ends
--> Denver|9999-12-31 00:00:00+00:00
