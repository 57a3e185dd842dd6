/* EXEC scd.DefineDimension @Dimension = 'Shop', @Target = 'dbo.DimShop', @Source = 'dbo.Stage',
    @SurrogateKey = 'ShopKey', @BusinessKey = 'ShopNo',
    @Type1 = 'Name', @Type2 = 'City', @ValidFrom = 'ValidFrom', @ValidTo = 'ValidTo' */

SELECT OBJECT_ID('scd.Format') + 0 * OBJECT_ID('scd.Dimensions');
GO

SELECT OBJECT_ID('scd.Format') + 0 * OBJECT_ID('scd.Dimensions');
GO

SELECT TOP (1) 1
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t;
GO

SELECT OBJECT_ID('scd.Format') + 0 * OBJECT_ID('scd.Dimensions');
GO

SELECT s.scd_kind, CAST(NULL AS datetime2(6)) AS scd_time,
    CAST(NULL AS int) AS scd_fault,
    s.k1 AS k1, s.a1_city AS a1_city, s.a2_name AS a2_name
FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, 0 AS scd_kind
    FROM [dbo].[Stage]) AS s;
GO

IF DATABASE_PRINCIPAL_ID('scd_admin') IS NULL CREATE ROLE scd_admin;
GO

IF DATABASE_PRINCIPAL_ID('scd_loader') IS NULL CREATE ROLE scd_loader;
GO

IF DATABASE_PRINCIPAL_ID('scd_reader') IS NULL CREATE ROLE scd_reader;
GO

SELECT SCHEMA_ID('scd');
GO

EXEC sp_executesql N'CREATE SCHEMA scd AUTHORIZATION scd_admin';
GO

CREATE TABLE [scd].[Format] (
    Version int NOT NULL);
GO

CREATE TABLE [scd].[Dimensions] (
    LowerName varchar(384) NOT NULL, DimensionId int NOT NULL, Name varchar(384) NOT NULL, Revision int NOT NULL, Definition varchar(max) NOT NULL, AwaitedColumns varchar(max) NOT NULL, AwaitedSince int NOT NULL, Layout varchar(384) NOT NULL,
    TargetName varchar(1200) NULL);
GO

CREATE TABLE [scd].[Loads] (
    DimensionId int NOT NULL, LoadId int NOT NULL, Kind varchar(384) NOT NULL, Revision int NOT NULL, LoadTime datetime2(6) NOT NULL, RanAt datetime2(6) NOT NULL, LoginName varchar(384) NULL, RunID varchar(1200) NULL, TaskID varchar(1200) NULL, NewMembers bigint NOT NULL, NewVersions bigint NOT NULL, ExpiredVersions bigint NOT NULL, Type1Updates bigint NOT NULL, MemberRows bigint NULL, CurrentRows bigint NULL, Changed bit NOT NULL, KeysAbove bigint NULL, LastKey bigint NULL, JournalLayout varchar(384) NULL, Watermark varchar(1200) NULL, Backfilled varchar(max) NULL, Milliseconds bigint NOT NULL, Steps varchar(1200) NOT NULL, UndoneAt datetime2(6) NULL,
    UndoneBy varchar(384) NULL, LastDurableKey bigint NULL, JournalExtras varchar(max) NULL,
    MemoryLayout varchar(384) NULL, FoundEmptied bit NULL, FormatVersion int NULL,
    RejectedRows bigint NULL, Restates bit NULL, AdoptedUntil datetime2(6) NULL);
GO

CREATE TABLE [scd].[Facts] (
    DimensionId int NOT NULL, FactTable varchar(1200) NOT NULL, FactKey varchar(384) NOT NULL,
    FactDurableKey varchar(384) NULL, FactBusinessKey varchar(max) NULL, FactTime varchar(max) NULL);
GO

CREATE TABLE [scd].[Revisions] (
    DimensionId int NOT NULL, Revision int NOT NULL, Definition varchar(max) NOT NULL, DefinedAt datetime2(6) NULL, LoginName varchar(384) NULL);
GO

CREATE TABLE [scd].[Rejects] (
    DimensionId int NOT NULL, LoadId int NOT NULL, Place int NOT NULL, RejectedAt datetime2(6) NOT NULL, Member varchar(max) NULL, ColumnName varchar(384) NULL, SourceValue varchar(max) NULL, Reason varchar(max) NOT NULL);
GO

CREATE TABLE [scd].[Failures] (
    DimensionId int NOT NULL, ProcedureName varchar(384) NOT NULL, FailedAt datetime2(6) NOT NULL, LoginName varchar(384) NULL, RunID varchar(1200) NULL, TaskID varchar(1200) NULL, ErrorText varchar(max) NULL, QuotesWarehouse bit NOT NULL);
GO

DELETE FROM scd.Format;
INSERT INTO scd.Format (
    Version)
VALUES (2);
GO

EXEC sp_executesql N'CREATE VIEW scd.LoadsView AS
SELECT * FROM scd.Loads
WHERE DimensionId IN (SELECT d.DimensionId FROM scd.Dimensions AS d
    WHERE (SELECT HAS_PERMS_BY_NAME(d.TargetName, ''OBJECT'', ''SELECT'')
        + HAS_PERMS_BY_NAME(d.TargetName, ''OBJECT'', ''UPDATE'')) = 2)
WITH CHECK OPTION';
GO

EXEC sp_executesql N'CREATE VIEW scd.FactsView AS
SELECT * FROM scd.Facts
WHERE DimensionId IN (SELECT d.DimensionId FROM scd.Dimensions AS d
    WHERE HAS_PERMS_BY_NAME(d.TargetName, ''OBJECT'', ''SELECT'') = 1)
WITH CHECK OPTION';
GO

EXEC sp_executesql N'CREATE VIEW scd.RejectsView AS
SELECT * FROM scd.Rejects
WHERE DimensionId IN (SELECT d.DimensionId FROM scd.Dimensions AS d
    WHERE (SELECT HAS_PERMS_BY_NAME(d.TargetName, ''OBJECT'', ''SELECT'')
        + HAS_PERMS_BY_NAME(d.TargetName, ''OBJECT'', ''UPDATE'')) = 2)
WITH CHECK OPTION';
GO

EXEC sp_executesql N'CREATE VIEW scd.FailuresView AS
SELECT * FROM scd.Failures
WHERE DimensionId IN (SELECT d.DimensionId FROM scd.Dimensions AS d
    WHERE (SELECT HAS_PERMS_BY_NAME(d.TargetName, ''OBJECT'', ''SELECT'')
        + HAS_PERMS_BY_NAME(d.TargetName, ''OBJECT'', ''UPDATE'')) = 2)
WITH CHECK OPTION';
GO

GRANT SELECT ON scd.Format TO scd_reader, scd_loader;
GRANT SELECT ON scd.Dimensions TO scd_reader, scd_loader;
GRANT SELECT ON scd.Loads TO scd_reader, scd_loader;
GRANT SELECT, INSERT, UPDATE (UndoneAt, UndoneBy, JournalLayout) ON scd.LoadsView TO scd_loader;
GRANT SELECT ON scd.Facts TO scd_reader, scd_loader;
GRANT SELECT, INSERT ON scd.FactsView TO scd_loader;
GRANT SELECT ON scd.Revisions TO scd_reader, scd_loader;
GRANT SELECT, INSERT, UPDATE, DELETE ON scd.RejectsView TO scd_loader;
GRANT SELECT, INSERT, UPDATE, DELETE ON scd.FailuresView TO scd_loader;
GRANT CREATE TABLE, CREATE VIEW TO scd_admin;
GRANT VIEW DEFINITION TO scd_admin, scd_loader;
GO

SELECT MAX(DimensionId) FROM scd.Loads;
GO

SELECT MAX(DimensionId) FROM scd.Revisions;
GO

DELETE FROM scd.Dimensions WHERE DimensionId = 1;
GO

INSERT INTO scd.Dimensions (
    LowerName, DimensionId, Name, Revision, Definition, AwaitedColumns, AwaitedSince, Layout, TargetName)
VALUES (N'shop', 1, N'Shop', 1,
    N'@BusinessKey = N''ShopNo'', @Clock = N''LOCAL'', @Deletes = N''IGNORE'', @EndDate = N''EXCLUSIVE'', @FlagValues = N''1, 0'', @Grain = N''COLUMN'', @JournalLoads = N''10'', @LagDays = N''0'', @MaxDeletePercent = N''50'', @MaxRejects = N''0'', @Noun = N''member'', @RetentionDays = N''90'', @RowFilters = N''REFUSE'', @SchemaChanges = N''KEEP'', @Source = N''[dbo].[Stage]'', @SourceKind = N''SNAPSHOT'', @SurrogateKey = N''ShopKey'', @Target = N''[dbo].[DimShop]'', @Type0Changes = N''IGNORE'', @Type1 = N''Name'', @Type2 = N''City'', @ValidFrom = N''ValidFrom'', @ValidTo = N''ValidTo''',
    N'', 0, N'', N'[dbo].[DimShop]');
GO

CREATE TABLE [scd].[Journal_Shop] (
    [scd_load] int NULL, [scd_image] int NULL, [scd_key] bigint NULL, [scd_end] datetime2(6) NULL,
    [shopno_2e95f265] bigint NULL, [city_756bfb58] varchar(8000) NULL, [name_7b5683c4] varchar(8000) NULL,
    [validfrom_9941b1ff] datetime2(0) NULL, [validto_e3e89db4] datetime2(0) NULL);
GO

CREATE TABLE [scd].[Memory_Shop] (
    [scd_load] int NULL, [scd_kind] int NULL, [scd_time] datetime2(6) NULL, [k1] int NULL);
GO

EXEC sp_executesql N'CREATE VIEW [scd].[JournalView_Shop] AS
SELECT * FROM [scd].[Journal_Shop]
WHERE (SELECT HAS_PERMS_BY_NAME(N''[dbo].[DimShop]'', ''OBJECT'', ''SELECT'')
    + HAS_PERMS_BY_NAME(N''[dbo].[DimShop]'', ''OBJECT'', ''UPDATE'')) = 2
WITH CHECK OPTION';
GO

GRANT SELECT, INSERT, UPDATE, DELETE ON [scd].[JournalView_Shop] TO scd_loader;
GO

EXEC sp_executesql N'CREATE VIEW [scd].[MemoryView_Shop] AS
SELECT * FROM [scd].[Memory_Shop]
WHERE (SELECT HAS_PERMS_BY_NAME(N''[dbo].[DimShop]'', ''OBJECT'', ''SELECT'')
    + HAS_PERMS_BY_NAME(N''[dbo].[DimShop]'', ''OBJECT'', ''UPDATE'')) = 2
WITH CHECK OPTION';
GO

GRANT SELECT, INSERT, UPDATE, DELETE ON [scd].[MemoryView_Shop] TO scd_loader;
GO

DELETE FROM scd.Dimensions WHERE DimensionId = 1;
GO

INSERT INTO scd.Dimensions (
    LowerName, DimensionId, Name, Revision, Definition, AwaitedColumns, AwaitedSince, Layout, TargetName)
VALUES (N'shop', 1, N'Shop', 1,
    N'@BusinessKey = N''ShopNo'', @Clock = N''LOCAL'', @Deletes = N''IGNORE'', @EndDate = N''EXCLUSIVE'', @FlagValues = N''1, 0'', @Grain = N''COLUMN'', @JournalLoads = N''10'', @LagDays = N''0'', @MaxDeletePercent = N''50'', @MaxRejects = N''0'', @Noun = N''member'', @RetentionDays = N''90'', @RowFilters = N''REFUSE'', @SchemaChanges = N''KEEP'', @Source = N''[dbo].[Stage]'', @SourceKind = N''SNAPSHOT'', @SurrogateKey = N''ShopKey'', @Target = N''[dbo].[DimShop]'', @Type0Changes = N''IGNORE'', @Type1 = N''Name'', @Type2 = N''City'', @ValidFrom = N''ValidFrom'', @ValidTo = N''ValidTo''',
    N'', 0, N'2 ef3ffbe3 0e5a6336 b7405f24', N'[dbo].[DimShop]');
GO

INSERT INTO scd.Revisions (
    DimensionId, Revision, Definition, DefinedAt, LoginName)
VALUES (1, 1,
    N'@BusinessKey = N''ShopNo'', @Clock = N''LOCAL'', @Deletes = N''IGNORE'', @EndDate = N''EXCLUSIVE'', @FlagValues = N''1, 0'', @Grain = N''COLUMN'', @JournalLoads = N''10'', @LagDays = N''0'', @MaxDeletePercent = N''50'', @MaxRejects = N''0'', @Noun = N''member'', @RetentionDays = N''90'', @RowFilters = N''REFUSE'', @SchemaChanges = N''KEEP'', @Source = N''[dbo].[Stage]'', @SourceKind = N''SNAPSHOT'', @SurrogateKey = N''ShopKey'', @Target = N''[dbo].[DimShop]'', @Type0Changes = N''IGNORE'', @Type1 = N''Name'', @Type2 = N''City'', @ValidFrom = N''ValidFrom'', @ValidTo = N''ValidTo''',
    CAST('2026-06-01' AS datetime2(7)), SUSER_SNAME());
GO

/* EXEC scd.LoadShop @AsOf = '2026-01-02' */

SELECT OBJECT_ID('scd.Format') + 0 * OBJECT_ID('scd.Dimensions');
GO

SELECT MAX(Version) FROM scd.Format;
GO

SELECT DimensionId, Name, Revision, Definition, AwaitedColumns, AwaitedSince, Layout,
    CASE WHEN EXISTS (SELECT 1 FROM scd.Loads AS l
        WHERE l.DimensionId = d.DimensionId AND l.Restates = 1 AND l.UndoneAt IS NULL) THEN 1 ELSE 0 END
FROM scd.Dimensions AS d
WHERE LowerName = N'shop'
ORDER BY LowerName;
GO

SELECT DimensionId, Name, Revision, Definition, AwaitedColumns, AwaitedSince, Layout,
    CASE WHEN EXISTS (SELECT 1 FROM scd.Loads AS l
        WHERE l.DimensionId = d.DimensionId AND l.Restates = 1 AND l.UndoneAt IS NULL) THEN 1 ELSE 0 END
FROM scd.Dimensions AS d
WHERE DimensionId = 1
ORDER BY LowerName;
GO

SELECT MAX(LoadId), MAX(RanAt), MAX(CASE WHEN UndoneAt IS NULL AND Kind = 'load' THEN LoadTime END),
    MIN(CASE WHEN LastKey IS NOT NULL THEN COALESCE(KeysAbove, 0) END),
    MAX(CASE WHEN Kind = 'backfill' THEN LastKey END),
    MAX(CASE WHEN UndoneAt IS NULL AND FoundEmptied = 1 THEN LoadId END),
    MAX(CASE WHEN UndoneAt IS NULL AND NewMembers + NewVersions > 0 THEN LoadId END),
    MAX(CASE WHEN UndoneAt IS NULL AND Kind = 'load' AND FormatVersion IS NULL THEN LoadId END),
    MAX(CASE WHEN UndoneAt IS NULL AND Kind = 'load' AND FormatVersion > 1 THEN LoadId END),
    MIN(CASE WHEN FormatVersion > 1 THEN KeysAbove END),
    CASE WHEN (SELECT HAS_PERMS_BY_NAME(N'[dbo].[DimShop]', 'OBJECT', 'SELECT')
        + HAS_PERMS_BY_NAME(N'[dbo].[DimShop]', 'OBJECT', 'UPDATE')) = 2 THEN 1 ELSE 0 END
FROM scd.Loads
WHERE DimensionId = 1;
GO

SELECT TOP (1) LoadId, Kind, Revision, LoadTime, MemberRows, CurrentRows, KeysAbove, LastKey, JournalLayout,
    Watermark, NewMembers, NewVersions, ExpiredVersions, Type1Updates, Changed
FROM scd.Loads
WHERE DimensionId = 1 AND UndoneAt IS NULL AND Kind NOT IN ('erase', 'rename', 'merge') AND Kind = 'load'
ORDER BY LoadId DESC;
GO

SELECT TOP (1) 1
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t;
GO

SELECT OBJECT_ID(N'[dbo].[Stage]', 'U');
GO

SELECT f.scd_shape, COUNT_BIG(*), MIN(f.scd_time), MAX(f.scd_time), MIN(f.scd_start), MAX(f.scd_start)
FROM (SELECT 0 AS scd_shape, s.scd_kind AS scd_kind, CAST(NULL AS datetime2(6)) AS scd_time, s.k1 AS k1,
        s.a1_city AS a1_city, s.a2_name AS a2_name, CAST(NULL AS bigint) AS scd_key,
        CAST(NULL AS datetime2(6)) AS scd_start
    FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, 0 AS scd_kind
        FROM [dbo].[Stage]) AS s) AS f
GROUP BY f.scd_shape;
GO

SELECT COUNT_BIG(DISTINCT s.k1)
FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, 0 AS scd_kind
    FROM [dbo].[Stage]) AS s;
GO

SELECT COUNT_BIG(*), COUNT_BIG(CASE WHEN t.[ValidTo] IS NULL THEN 1 END)
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t;
GO

SELECT MAX([ShopKey])
FROM [dbo].[DimShop]
WHERE [ShopKey] <> -1;
GO

SELECT MAX(LastKey)
FROM scd.Loads
WHERE DimensionId = 1 AND UndoneAt IS NOT NULL;
GO

INSERT INTO [dbo].[DimShop] (
    [ShopKey], [ValidFrom], [ValidTo], [ShopNo], [City], [Name])
SELECT 0 + n.scd_order, n.[ValidFrom], n.[ValidTo], n.[ShopNo], n.[City], n.[Name]
FROM (SELECT p.scd_order, p.scd_key,
        CAST(p.scd_start AS datetime2(0)) AS [ValidFrom], CAST(p.scd_end AS datetime2(0)) AS [ValidTo],
        p.k1 AS [ShopNo], p.a1_city AS [City], p.a2_name AS [Name]
    FROM (SELECT f.scd_key, ROW_NUMBER() OVER (ORDER BY f.k1) AS scd_order, f.k1, f.a1_city, f.a2_name,
            CAST(NULL AS datetime2(6)) AS scd_end, CAST('2026-01-02' AS datetime2(7)) AS scd_start
        FROM (SELECT 0 AS scd_shape, s.scd_kind AS scd_kind, CAST(NULL AS datetime2(6)) AS scd_time, s.k1 AS k1,
                s.a1_city AS a1_city, s.a2_name AS a2_name, CAST(NULL AS bigint) AS scd_key,
                CAST(NULL AS datetime2(6)) AS scd_start
            FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, 0 AS scd_kind
                FROM [dbo].[Stage]) AS s) AS f) AS p) AS n
ORDER BY n.[ShopNo];
GO

SELECT COUNT_BIG(*), MIN([ShopKey]), MAX([ShopKey])
FROM [dbo].[DimShop]
WHERE [ShopKey] <> -1 AND [ShopKey] > 0;
GO

SELECT COUNT_BIG(DISTINCT t.[ShopNo])
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t;
GO

SELECT TOP (10) LoadId, Kind, Revision, LoadTime, MemberRows, CurrentRows, KeysAbove, LastKey, JournalLayout,
    Watermark, NewMembers, NewVersions, ExpiredVersions, Type1Updates, Changed
FROM scd.Loads
WHERE DimensionId = 1
    AND UndoneAt IS NULL AND Kind NOT IN ('erase', 'rename', 'merge') AND JournalLayout IS NOT NULL
ORDER BY LoadId DESC;
GO

INSERT INTO [scd].[JournalView_Shop] (
    scd_load, scd_image, scd_key, [shopno_2e95f265], [city_756bfb58], [name_7b5683c4],
    [validfrom_9941b1ff], [validto_e3e89db4])
SELECT 1, 2, t.[ShopKey], t.[ShopNo], t.[City], t.[Name], t.[ValidFrom], t.[ValidTo]
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t;
GO

INSERT INTO scd.LoadsView (
    DimensionId, LoadId, Kind, Revision, LoadTime, RanAt, LoginName, RunID, TaskID, NewMembers,
    NewVersions, ExpiredVersions, Type1Updates, MemberRows, CurrentRows, Changed, KeysAbove, LastKey,
    JournalLayout, Watermark, Backfilled, JournalExtras, MemoryLayout, FoundEmptied, AdoptedUntil,
    RejectedRows, Restates, FormatVersion, LastDurableKey, Milliseconds, Steps)
VALUES (1, 1, N'load', 1, CAST('2026-01-02' AS datetime2(7)), CAST('2026-06-01' AS datetime2(7)),
    SUSER_SNAME(), @RunID, @TaskID, 3, 0, 0, 0, 3, 3, 1, 0, 3, N'ef3ffbe3', NULL, NULL, NULL,
    N'----------------------------------------', 0, NULL, 0, 0, 2, NULL, @scd_milliseconds, @scd_steps);
GO
