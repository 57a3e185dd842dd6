/* EXEC scd.LoadUnknownMember @Dimension = 'Shop' */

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

SELECT TOP (1) 1
FROM [dbo].[DimShop] WHERE [ShopKey] = -1;
GO

INSERT INTO [dbo].[DimShop] ([ShopKey], [ShopNo], [Name], [City], [ValidFrom], [ValidTo], [IsInferred])
SELECT CAST(-1 AS int) AS [ShopKey], CAST(-1 AS int) AS [ShopNo], N'Unknown' AS [Name], N'Unknown' AS [City],
    CAST(CAST('19000101' AS datetime2(0)) AS datetime2(0)) AS [ValidFrom],
    CAST(NULL AS datetime2(0)) AS [ValidTo], CAST(CAST(0 AS bit) AS bit) AS [IsInferred];
GO

SELECT [ShopKey], [ShopNo], [Name], [City], [ValidFrom], [ValidTo], [IsInferred]
FROM (SELECT [ShopKey], [ShopNo], [Name], [City], [ValidFrom], [ValidTo], [IsInferred]
    FROM [dbo].[DimShop] WHERE [ShopKey] = -1) AS u;
GO

/* EXEC scd.AssignFactKeys @Dimension = 'Shop', @Fact = 'dbo.Sales', @FactKey = 'ShopKey', @FactBusinessKey = 'ShopNo',
    @FactTime = 'SoldAt', @InferMembers = 'Y' */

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

CREATE TABLE #scd_rows (
    scd_row bigint NULL, scd_member bigint NULL, scd_part int NULL, scd_kind int NULL,
    scd_time datetime2(6) NULL, scd_fault int NULL, k1 int NULL,
    a1_city varchar(50) COLLATE SQL_Latin1_General_CP1_CI_AS NULL,
    a2_name varchar(50) COLLATE SQL_Latin1_General_CP1_CI_AS NULL,
    scd_load int NULL, scd_key bigint NULL, scd_end datetime2(6) NULL, scd_flags int NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

INSERT INTO #scd_rows (scd_row, scd_member, scd_part, scd_kind, scd_time, scd_fault,
    k1, a1_city, a2_name)
SELECT ROW_NUMBER() OVER (ORDER BY c.k1), RANK() OVER (ORDER BY c.k1), 0, c.*
FROM (
    SELECT s.scd_kind, CAST(NULL AS datetime2(6)) AS scd_time,
        CAST(NULL AS int) AS scd_fault,
        s.k1 AS k1, s.a1_city AS a1_city, s.a2_name AS a2_name
    FROM (SELECT k1 AS k1, CAST(N'Unknown' AS varchar(50)) AS a1_city, CAST(N'Unknown' AS varchar(50)) AS a2_name,
            0 AS scd_kind
        FROM (SELECT DISTINCT f.[ShopNo] AS k1
            FROM [dbo].[Sales] AS f
            WHERE f.[ShopNo] IS NOT NULL
                AND NOT EXISTS (SELECT 1 FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t WHERE t.[ShopNo] = f.[ShopNo])) AS members) AS s) AS c;
GO

SELECT COUNT_BIG(*), MAX(scd_row - scd_member), MAX(scd_fault)
FROM #scd_rows;
GO

INSERT INTO #scd_rows (
    scd_row, scd_member, scd_part, scd_time, scd_end, scd_key, scd_flags, k1, a1_city, a2_name)
SELECT 1 + ROW_NUMBER() OVER (ORDER BY r.scd_member), r.scd_member, 1, CAST(t.[ValidFrom] AS datetime2(6)),
    CAST(t.[ValidTo] AS datetime2(6)), CAST(t.[ShopKey] AS bigint),
    CASE WHEN t.[ShopNo] IS NOT NULL THEN 1 ELSE 0 END + CASE WHEN t.[ValidTo] IS NULL THEN 2 ELSE 0 END
    + CASE WHEN t.[ValidTo] IS NULL THEN 4 ELSE 0 END + CASE WHEN t.[IsInferred] = 1 THEN 2048 ELSE 0 END,
    t.[ShopNo], t.[City], t.[Name]
FROM #scd_rows AS r
    JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t ON t.[ShopNo] = r.k1
    WHERE r.scd_row <= r.scd_member;
GO

SELECT r.scd_row, r.scd_part, r.scd_kind, r.scd_load, r.scd_time, r.scd_end, r.scd_key, r.scd_flags,
    DENSE_RANK() OVER (PARTITION BY r.scd_member ORDER BY r.a1_city COLLATE Latin1_General_BIN2),
    DENSE_RANK() OVER (PARTITION BY r.scd_member ORDER BY r.a2_name COLLATE Latin1_General_BIN2),
    r.scd_member
FROM #scd_rows AS r ORDER BY r.scd_member;
GO

CREATE TABLE #scd_inserts (
    scd_end datetime2(6) NULL, scd_key bigint NULL, scd_member bigint NULL, scd_start datetime2(6) NULL,
    scd_order bigint NULL, scd_closes_too bigint NULL, scd_split bigint NULL, scd_inferred bigint NULL,
    scd_type2 bigint NULL, scd_type1 bigint NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

INSERT INTO #scd_inserts VALUES (NULL, NULL, 1, '1900-01-01', 1, 0, 0, 1, 1, 1);
GO

SELECT MAX([ShopKey])
FROM [dbo].[DimShop]
WHERE [ShopKey] <> -1;
GO

SELECT MAX(LastKey)
FROM scd.Loads
WHERE DimensionId = 1;
GO

INSERT INTO [dbo].[DimShop] (
    [ShopKey], [ValidFrom], [ValidTo], [IsInferred], [ShopNo], [City], [Name])
SELECT 3 + n.scd_order, n.[ValidFrom], n.[ValidTo], n.[IsInferred], n.[ShopNo], n.[City], n.[Name]
FROM (SELECT p.scd_order, p.scd_key,
        CAST(p.scd_start AS datetime2(0)) AS [ValidFrom], CAST(p.scd_end AS datetime2(0)) AS [ValidTo],
        CAST(p.scd_inferred AS bit) AS [IsInferred], r.k1 AS [ShopNo], type2.a1_city AS [City],
        type1.a2_name AS [Name]
    FROM #scd_inserts AS p
    JOIN #scd_rows AS r ON r.scd_row = p.scd_member
    LEFT JOIN #scd_rows AS type2 ON type2.scd_row = p.scd_type2
    LEFT JOIN #scd_rows AS type1 ON type1.scd_row = p.scd_type1) AS n
ORDER BY n.scd_order;
GO

SELECT COUNT_BIG(*), MIN([ShopKey]), MAX([ShopKey])
FROM [dbo].[DimShop]
WHERE [ShopKey] <> -1 AND [ShopKey] > 3;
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
    [validfrom_9941b1ff], [validto_e3e89db4], [isinferred_1302717d])
SELECT 2, 2, t.[ShopKey], t.[ShopNo], t.[City], t.[Name], t.[ValidFrom], t.[ValidTo], t.[IsInferred]
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
WHERE t.[ShopKey] <= 4 AND t.[ShopKey] > 3 AND t.[ShopKey] <> -1;
GO

INSERT INTO scd.LoadsView (
    DimensionId, LoadId, Kind, Revision, LoadTime, RanAt, LoginName, RunID, TaskID, NewMembers,
    NewVersions, ExpiredVersions, Type1Updates, MemberRows, CurrentRows, Changed, KeysAbove, LastKey,
    JournalLayout, Watermark, Backfilled, JournalExtras, MemoryLayout, FoundEmptied, AdoptedUntil,
    RejectedRows, Restates, FormatVersion, LastDurableKey, Milliseconds, Steps)
VALUES (1, 2, N'infer', 1, CAST('2026-06-01' AS datetime2(7)), CAST('2026-06-01' AS datetime2(7)),
    SUSER_SNAME(), @RunID, @TaskID, 1, 0, 0, 0, NULL, NULL, 1, 3, 4, N'3a689626', NULL, NULL, NULL,
    N'----------------------------------------', 0, NULL, 0, 0, 2, NULL, @scd_milliseconds, @scd_steps);
GO

CREATE TABLE #scd_spans (
    scd_key bigint NULL, scd_start datetime2(6) NULL, scd_end datetime2(6) NULL, scd_place bigint NULL,
    scd_k1 int NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

INSERT INTO #scd_spans (
    scd_key, scd_start, scd_end, scd_place, scd_k1)
SELECT s.surrogate, s.starts,
    CASE WHEN s.ends IS NULL OR s.ends > s.next_start THEN s.next_start ELSE s.ends END, s.place,
    s.scd_k1
FROM (SELECT t.[ShopKey] AS surrogate,
    COALESCE(CAST(t.[ValidFrom] AS datetime2(6)), CAST('00010101' AS datetime2(6))) AS starts,
    CASE WHEN t.[ValidTo] IS NULL THEN NULL ELSE CAST(t.[ValidTo] AS datetime2(6)) END AS ends,
    LEAD(CAST(t.[ValidFrom] AS datetime2(6))) OVER (PARTITION BY t.[ShopNo]
        ORDER BY t.[ValidFrom], CASE WHEN t.[ValidTo] IS NULL THEN 1 ELSE 0 END, t.[ValidTo], t.[ShopKey]) AS next_start,
    ROW_NUMBER() OVER (PARTITION BY t.[ShopNo]
        ORDER BY t.[ValidFrom], CASE WHEN t.[ValidTo] IS NULL THEN 1 ELSE 0 END, t.[ValidTo], t.[ShopKey]) AS place,
    t.[ShopNo] AS scd_k1
    FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
    WHERE t.[ShopKey] IS NOT NULL) AS s;
GO

SELECT TOP (1) 1
FROM [dbo].[DimShop] AS scd_d
WHERE scd_d.[ShopKey] = -1;
GO

UPDATE f
SET [ShopKey] = v.scd_key
FROM [dbo].[Sales] AS f
JOIN #scd_spans AS v ON v.scd_k1 = f.[ShopNo] AND v.scd_start <= CAST(f.[SoldAt] AS datetime2(6))
    AND (v.scd_end IS NULL OR CAST(f.[SoldAt] AS datetime2(6)) < v.scd_end)
WHERE CASE WHEN f.[ShopKey] = v.scd_key THEN 0 ELSE 1 END = 1;
GO

UPDATE f
SET [ShopKey] = -1
FROM [dbo].[Sales] AS f
WHERE CASE WHEN f.[ShopKey] IN (-1) THEN 0 ELSE 1 END = 1
    AND NOT EXISTS (SELECT 1 FROM [dbo].[DimShop] AS scd_d
        WHERE scd_d.[ShopKey] = f.[ShopKey] AND scd_d.[ShopNo] = f.[ShopNo]);
GO

SELECT TOP (1) 1
FROM scd.Facts
WHERE DimensionId = 1 AND FactTable = N'[dbo].[Sales]' AND FactKey = N'ShopKey' AND FactDurableKey = N''
    AND FactBusinessKey = N'ShopNo' AND FactTime = N'SoldAt';
GO

INSERT INTO scd.FactsView (
    DimensionId, FactTable, FactKey, FactDurableKey, FactBusinessKey, FactTime)
VALUES (1, N'[dbo].[Sales]', N'ShopKey', N'', N'ShopNo', N'SoldAt');
GO

SELECT COUNT_BIG(*), COUNT_BIG(CASE WHEN f.[ShopKey] = -1 THEN 1 END)
FROM [dbo].[Sales] AS f
WHERE 1 = 1;
GO

DROP TABLE #scd_rows;
DROP TABLE #scd_inserts;
DROP TABLE #scd_spans;
GO
