-- Each type's own tick, from the year 1 to the year 9999.
CREATE TABLE dbo.Src (Id int, City nvarchar(20), Changed datetime2(6));
CREATE TABLE dbo.Micro (SK int, Id int, City nvarchar(20), Starts datetime2(6), Ends datetime2(6));
CREATE TABLE dbo.Thirds (SK int, Id int, City nvarchar(20), Starts datetime, Ends datetime);
CREATE TABLE dbo.Minutes (SK int, Id int, City nvarchar(20), Starts smalldatetime, Ends smalldatetime);
CREATE TABLE dbo.Days (SK int, Id int, City nvarchar(20), Starts datetime, Ends datetime);
GO
EXEC scd.DefineDimension 'Micro', 'Micro', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @ChangeTime = 'Changed', @EndDate = 'INCLUSIVE', @OpenEnd = '9999-12-31 23:59:59.9999999', @FirstValidFrom = '0001-01-01';
EXEC scd.DefineDimension 'Thirds', 'Thirds', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @ChangeTime = 'Changed', @EndDate = 'INCLUSIVE', @OpenEnd = '9999-12-31 23:59:59.999';
EXEC scd.DefineDimension 'Minutes', 'Minutes', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @ChangeTime = 'Changed', @EndDate = 'INCLUSIVE';
EXEC scd.DefineDimension 'Days', 'Days', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @ChangeTime = 'Changed', @EndDate = 'INCLUSIVE', @Grain = 'DAY';
INSERT INTO dbo.Src VALUES (1, N'Oslo', '2026-01-01 23:59:59.999999');
EXEC scd.LoadAll @AsOf = '2026-01-02';
UPDATE dbo.Src SET City = N'Bern', Changed = '2026-01-05 10:00:40.000001';
GO
EXEC scd.LoadAll @AsOf = '2026-01-06';
--> dimension|new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> Micro|0|1|1|0|2|1
--> Thirds|0|1|1|0|2|1
--> Minutes|0|1|1|0|2|1
--> Days|0|1|1|0|2|1
GO
SELECT Starts, Ends FROM dbo.Micro ORDER BY SK;
SELECT Starts, Ends FROM dbo.Thirds ORDER BY SK;
SELECT Starts, Ends FROM dbo.Minutes ORDER BY SK;
SELECT Starts, Ends FROM dbo.Days ORDER BY SK;
--> Starts|Ends
--> 0001-01-01 00:00:00|2026-01-05 10:00:40
--> 2026-01-05 10:00:40.000001|9999-12-31 23:59:59.999999
--> Starts|Ends
--> 2026-01-01 23:59:59.997|2026-01-05 10:00:39.997
--> 2026-01-05 10:00:40|9999-12-31 23:59:59.997
--> Starts|Ends
--> 2026-01-01 23:59:00|2026-01-05 09:59:00
--> 2026-01-05 10:00:00|NULL
--> Starts|Ends
--> 2026-01-01 00:00:00|2026-01-04 00:00:00
--> 2026-01-05 00:00:00|NULL
GO
EXEC scd.CheckDimension 'Micro', @FailOnViolation = 'Y';
EXEC scd.CheckDimension 'Thirds', @FailOnViolation = 'Y';
EXEC scd.CheckDimension 'Minutes', @FailOnViolation = 'Y';
EXEC scd.CheckDimension 'Days', @FailOnViolation = 'Y';
GO
-- Facts on the last tick of a version, and between that and the next start.
CREATE TABLE dbo.Facts (N int, Id int, At datetime2(6), SK int);
INSERT INTO dbo.Facts (N, Id, At) VALUES (1, 1, '2026-01-04 23:59:59.999999'), (2, 1, '2026-01-05 09:59:59.9'),
    (3, 1, '2026-01-05 10:00:39.999999'), (4, 1, '2026-01-05 10:00:40'), (5, 1, '2026-01-05 10:00:40.000001');
GO
EXEC scd.AssignFactKeys 'Micro', 'Facts', 'SK', 'Id', 'At';
SELECT MAX(N) AS last_on_first FROM dbo.Facts WHERE SK = 1;
EXEC scd.AssignFactKeys 'Thirds', 'Facts', 'SK', 'Id', 'At';
EXEC scd.AssignFactKeys 'Minutes', 'Facts', 'SK', 'Id', 'At';
EXEC scd.AssignFactKeys 'Days', 'Facts', 'SK', 'Id', 'At';
SELECT MAX(N) AS last_on_first FROM dbo.Facts WHERE SK = 1;
--> fact_rows|keys_changed|unknown_rows
--> 5|5|0
--> last_on_first
--> 4
--> fact_rows|keys_changed|unknown_rows
--> 5|1|0
--> fact_rows|keys_changed|unknown_rows
--> 5|1|0
--> fact_rows|keys_changed|unknown_rows
--> 5|1|0
--> last_on_first
--> 1
GO
UPDATE dbo.Src SET City = N'Riga', Changed = '9999-12-30';
EXEC scd.LoadMicro @AllowFuture = 'Y';
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 0|1|1|0|3|1
GO
EXEC scd.LoadMinutes @AllowFuture = 'Y';
--! Id = 1.*9999-12-30
GO
EXEC scd.LoadDays @AsOf = '2999-01-01';
--! @AsOf.*@AllowFuture
GO
-- An error in one dimension takes the others back too.
UPDATE dbo.Src SET City = N'Graz';
EXEC scd.LoadAll 'Days, Minutes', @AllowFuture = 'Y';
--! Minutes: .*Id = 1
GO
SELECT COUNT(*) AS versions FROM dbo.Days;
--> versions
--> 2
GO
-- By the clock, two loads within one tick still make two versions.
CREATE TABLE dbo.Seconds (SK int, Id int, City nvarchar(20), Starts datetime2(0), Ends datetime2(0));
GO
EXEC scd.DefineDimension 'Seconds', 'Seconds', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends', @Clock = 'UTC';
EXEC scd.LoadSeconds;
UPDATE dbo.Src SET City = N'Rome';
EXEC scd.LoadSeconds;
GO
SELECT COUNT(*) AS sound FROM dbo.Seconds
WHERE ABS(DATEDIFF(second, Starts, SYSUTCDATETIME())) < 3000 AND (Ends IS NULL OR Ends > Starts);
--> sound
--> 2
