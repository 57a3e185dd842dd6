/* EXEC scd.LoadShop @AsOf = '2026-01-06' */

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
        + HAS_PERMS_BY_NAME(N'[dbo].[DimShop]', 'OBJECT', 'UPDATE')) = 2 THEN 1 ELSE 0 END,
    MAX(LastDurableKey)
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

CREATE TABLE #scd_rows (
    scd_row bigint NULL, scd_member bigint NULL, scd_part int NULL, scd_kind int NULL,
    scd_time datetime2(6) NULL, scd_fault int NULL, k1 int NULL,
    a1_city varchar(50) COLLATE SQL_Latin1_General_CP1_CI_AS NULL,
    a2_name varchar(50) COLLATE SQL_Latin1_General_CP1_CI_AS NULL,
    a3_citynow varchar(50) COLLATE SQL_Latin1_General_CP1_CI_AS NULL,
    p1 varchar(50) COLLATE SQL_Latin1_General_CP1_CI_AS NULL,
    scd_load int NULL, scd_key bigint NULL, scd_end datetime2(6) NULL, scd_flags int NULL,
    scd_number bigint NULL, scd_durable bigint NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

CREATE TABLE #scd_keys (
    k1 int NULL, scd_absent int NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

INSERT INTO #scd_keys
SELECT s.k1 AS k1, 0 AS scd_absent
FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, [City] AS a3_citynow, 0 AS scd_kind
    FROM [dbo].[Stage]) AS s
LEFT JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
    ON t.[ShopNo] = s.k1 AND t.[ValidTo] IS NULL
WHERE CASE WHEN CASE WHEN t.[IsDeleted] = 1 THEN 0 ELSE 1 END = 1 AND t.[ShopNo] IS NOT NULL
    AND (t.[City] COLLATE Latin1_General_BIN2 = s.a1_city COLLATE Latin1_General_BIN2
        OR (t.[City] IS NULL AND s.a1_city IS NULL))
    AND (t.[Name] COLLATE Latin1_General_BIN2 = s.a2_name COLLATE Latin1_General_BIN2
        OR (t.[Name] IS NULL AND s.a2_name IS NULL))
    AND (t.[CityNow] COLLATE Latin1_General_BIN2 = s.a3_citynow COLLATE Latin1_General_BIN2
        OR (t.[CityNow] IS NULL AND s.a3_citynow IS NULL))
    AND t.[Version] IS NOT NULL AND t.[Shop] IS NOT NULL THEN 0 ELSE 1 END = 1
UNION ALL
SELECT s.k1 AS k1, 0 AS scd_absent
FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, [City] AS a3_citynow, 0 AS scd_kind
    FROM [dbo].[Stage]) AS s
JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t ON t.[ShopNo] = s.k1
WHERE NOT (t.[ValidTo] IS NULL)
    AND CASE WHEN (t.[Name] COLLATE Latin1_General_BIN2 = s.a2_name COLLATE Latin1_General_BIN2
            OR (t.[Name] IS NULL AND s.a2_name IS NULL))
        AND (t.[CityNow] COLLATE Latin1_General_BIN2 = s.a3_citynow COLLATE Latin1_General_BIN2
            OR (t.[CityNow] IS NULL AND s.a3_citynow IS NULL))
        AND t.[Version] IS NOT NULL AND t.[Shop] IS NOT NULL THEN 0 ELSE 1 END = 1
UNION ALL
SELECT t.[ShopNo], 1
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
WHERE t.[ValidTo] IS NULL AND CASE WHEN t.[IsDeleted] = 1 THEN 0 ELSE 1 END = 1 AND t.[ShopNo] IS NOT NULL
    AND NOT EXISTS (SELECT 1
        FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, [City] AS a3_citynow, 0 AS scd_kind
            FROM [dbo].[Stage]) AS s
        WHERE t.[ShopNo] = s.k1);
INSERT INTO #scd_rows (scd_row, scd_member, scd_part, scd_kind, scd_time, scd_fault,
    k1, a1_city, a2_name, a3_citynow)
SELECT ROW_NUMBER() OVER (ORDER BY c.k1), RANK() OVER (ORDER BY c.k1), 0, c.*
FROM (
    SELECT s.scd_kind, CAST(NULL AS datetime2(6)) AS scd_time,
        CAST(NULL AS int) AS scd_fault,
        s.k1 AS k1, s.a1_city AS a1_city, s.a2_name AS a2_name, s.a3_citynow AS a3_citynow
    FROM (SELECT s.*
        FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, [City] AS a3_citynow, 0 AS scd_kind
            FROM [dbo].[Stage]) AS s
        WHERE EXISTS (SELECT 1 FROM #scd_keys AS k WHERE k.k1 = s.k1)) AS s
    UNION ALL
    SELECT 4, NULL, NULL, k1, CAST(NULL AS varchar(50)), CAST(NULL AS varchar(50)), CAST(NULL AS varchar(50))
    FROM #scd_keys
    GROUP BY k1
    HAVING MIN(scd_absent) > 0) AS c;
INSERT INTO #scd_rows (scd_fault, k1)
SELECT DISTINCT 1, k.k1
FROM #scd_keys AS k
WHERE NOT EXISTS (SELECT 1 FROM #scd_rows AS r WHERE r.k1 = k.k1);
GO

SELECT COUNT_BIG(*), MAX(scd_row - scd_member), MAX(scd_fault)
FROM #scd_rows;
GO

SELECT MAX([Shop])
FROM [dbo].[DimShop]
WHERE [Shop] > 0 AND ([Shop] < 1000 OR CASE WHEN [ShopKey] IN (-1) THEN 0 ELSE 1 END = 1);
GO

INSERT INTO #scd_rows (
    scd_row, scd_member, scd_part, scd_time, scd_end, scd_key, scd_number, scd_durable, scd_flags, k1,
    a1_city, a2_name, a3_citynow, p1)
SELECT 3 + ROW_NUMBER() OVER (ORDER BY r.scd_member), r.scd_member, 1, CAST(t.[ValidFrom] AS datetime2(6)),
    CAST(t.[ValidTo] AS datetime2(6)), CAST(t.[ShopKey] AS bigint), CAST(t.[Version] AS bigint),
    CAST(t.[Shop] AS bigint),
    CASE WHEN t.[ShopNo] IS NOT NULL THEN 1 ELSE 0 END + CASE WHEN t.[ValidTo] IS NULL THEN 2 ELSE 0 END
    + CASE WHEN t.[ValidTo] IS NULL THEN 4 ELSE 0 END + CASE WHEN t.[IsDeleted] = 1 THEN 1024 ELSE 0 END,
    t.[ShopNo], t.[City], t.[Name], t.[CityNow], t.[OldCity]
FROM #scd_rows AS r
    JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t ON t.[ShopNo] = r.k1
    WHERE r.scd_row <= r.scd_member;
GO

SELECT r.scd_row, r.scd_part, r.scd_kind, r.scd_load, r.scd_time, r.scd_end, r.scd_key, r.scd_number,
    r.scd_durable, r.scd_flags,
    DENSE_RANK() OVER (PARTITION BY r.scd_member ORDER BY r.a1_city COLLATE Latin1_General_BIN2),
    DENSE_RANK() OVER (PARTITION BY r.scd_member ORDER BY r.a2_name COLLATE Latin1_General_BIN2, r.a3_citynow COLLATE Latin1_General_BIN2),
    CASE WHEN r.a1_city IS NULL THEN 0 ELSE DENSE_RANK() OVER (PARTITION BY r.scd_member ORDER BY r.a1_city COLLATE Latin1_General_BIN2) END,
    r.scd_member
FROM #scd_rows AS r ORDER BY r.scd_member;
GO

CREATE TABLE #scd_rewrites (
    scd_end datetime2(6) NULL, scd_key bigint NULL, scd_member bigint NULL, scd_start datetime2(6) NULL,
    scd_moves_end bigint NULL, scd_deleted bigint NULL, scd_number bigint NULL, scd_durable bigint NULL,
    scd_type2 bigint NULL, scd_type1 bigint NULL, scd_p1 bigint NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

INSERT INTO #scd_rewrites VALUES ('2026-01-06', 1, 1, NULL, 1, 0, 1, 1, NULL, 1, NULL), (NULL, 2, 2, NULL, 0, 0, 1, 2, NULL, 2, NULL);
GO

CREATE TABLE #scd_inserts (
    scd_end datetime2(6) NULL, scd_key bigint NULL, scd_member bigint NULL, scd_start datetime2(6) NULL,
    scd_order bigint NULL, scd_closes_too bigint NULL, scd_split bigint NULL, scd_deleted bigint NULL,
    scd_number bigint NULL, scd_durable bigint NULL, scd_type2 bigint NULL, scd_type1 bigint NULL,
    scd_p1 bigint NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

INSERT INTO #scd_inserts VALUES (NULL, 1, 1, '2026-01-06', 1, 0, 0, 0, 2, 1, 1, 1, 4), (NULL, 3, 3, '2026-01-06', 2, 1, 0, 1, 2, 3, 6, 6, -6);
GO

SELECT COUNT_BIG(*)
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
WHERE t.[ValidTo] IS NULL AND t.[ShopNo] IS NOT NULL AND CASE WHEN t.[IsDeleted] = 1 THEN 0 ELSE 1 END = 1;
GO

SELECT COUNT_BIG(*), COUNT_BIG(CASE WHEN t.[ValidTo] IS NULL THEN 1 END)
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t;
GO

SELECT COUNT_BIG(*)
FROM (SELECT k1
    FROM #scd_rows WHERE scd_row IN (SELECT scd_member FROM #scd_rewrites
        UNION ALL
        SELECT scd_member FROM #scd_inserts)) AS r
JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t ON t.[ShopNo] = r.k1
JOIN [dbo].[DimShop] AS other ON other.[ShopKey] = t.[ShopKey]
WHERE CASE WHEN other.[ShopNo] = t.[ShopNo] THEN 0 ELSE 1 END = 1;
GO

INSERT INTO [scd].[JournalView_Shop] (
    scd_load, scd_image, scd_key, scd_end, [shopno_2e95f265], [validto_e3e89db4])
SELECT 2, 3, p.scd_key, p.scd_end, t.[ShopNo], t.[ValidTo]
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
JOIN (SELECT TOP (1) scd_key, MAX(scd_end) AS scd_end
    FROM (SELECT scd_key, scd_start AS scd_end FROM #scd_inserts WHERE scd_closes_too > 0) AS p
    GROUP BY scd_key
    HAVING COUNT(*) < 2
    ORDER BY scd_key) AS p ON p.scd_key = t.[ShopKey];
GO

INSERT INTO [scd].[JournalView_Shop] (
    scd_load, scd_image, scd_key, [shopno_2e95f265], [city_756bfb58], [name_7b5683c4], [citynow_a461ff68],
    [validfrom_9941b1ff], [validto_e3e89db4], [isdeleted_e09973f9], [version_2943787a], [shop_fbceb07c],
    [oldcity_b187992f])
SELECT 2, 1, t.[ShopKey], t.[ShopNo], t.[City], t.[Name], t.[CityNow], t.[ValidFrom], t.[ValidTo],
    t.[IsDeleted], t.[Version], t.[Shop], t.[OldCity]
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
JOIN (SELECT TOP (2) scd_key FROM #scd_rewrites AS p GROUP BY scd_key ORDER BY scd_key) AS p ON p.scd_key = t.[ShopKey];
GO

UPDATE t
SET [ValidTo] = CAST(p.scd_end AS datetime2(0))
FROM [dbo].[DimShop] AS t
JOIN (SELECT TOP (1) scd_key, MAX(scd_end) AS scd_end
    FROM (SELECT scd_key, scd_start AS scd_end FROM #scd_inserts WHERE scd_closes_too > 0) AS p
    GROUP BY scd_key
    HAVING COUNT(*) < 2
    ORDER BY scd_key) AS p ON p.scd_key = t.[ShopKey];
GO

UPDATE t
SET [ValidTo] = CASE WHEN p.scd_moves_end = 0 THEN t.[ValidTo] ELSE CAST(p.scd_end AS datetime2(0)) END,
    [IsDeleted] = CAST(p.scd_deleted AS bit), [Version] = CAST(p.scd_number AS int),
    [Shop] = CAST(p.scd_durable AS int),
    [Name] = CASE WHEN p.scd_type1 IS NULL THEN t.[Name] ELSE type1.a2_name END,
    [CityNow] = CASE WHEN p.scd_type1 IS NULL THEN t.[CityNow] ELSE type1.a3_citynow END,
    [OldCity] = CASE WHEN p.scd_p1 IS NULL THEN t.[OldCity] ELSE CASE WHEN p.scd_p1 < 0 THEN p1.p1 ELSE p1.a1_city END END
FROM [dbo].[DimShop] AS t
JOIN #scd_rewrites AS p ON p.scd_key = t.[ShopKey]
LEFT JOIN #scd_rows AS type1 ON type1.scd_row = p.scd_type1
LEFT JOIN #scd_rows AS p1 ON p1.scd_row = ABS(p.scd_p1);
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
    [ShopKey], [ValidFrom], [ValidTo], [IsDeleted], [Version], [Shop], [ShopNo], [City], [Name],
    [CityNow], [OldCity])
SELECT 3 + n.scd_order, n.[ValidFrom], n.[ValidTo], n.[IsDeleted], n.[Version], n.[Shop], n.[ShopNo],
    n.[City], n.[Name], n.[CityNow], n.[OldCity]
FROM (SELECT p.scd_order, p.scd_key,
        CAST(p.scd_start AS datetime2(0)) AS [ValidFrom], CAST(p.scd_end AS datetime2(0)) AS [ValidTo],
        CAST(p.scd_deleted AS bit) AS [IsDeleted], CAST(p.scd_number AS int) AS [Version],
        CAST(p.scd_durable AS int) AS [Shop], r.k1 AS [ShopNo], type2.a1_city AS [City],
        type1.a2_name AS [Name], type1.a3_citynow AS [CityNow],
        CASE WHEN p.scd_p1 < 0 THEN p1.p1 ELSE p1.a1_city END AS [OldCity]
    FROM #scd_inserts AS p
    JOIN #scd_rows AS r ON r.scd_row = p.scd_member
    LEFT JOIN #scd_rows AS type2 ON type2.scd_row = p.scd_type2
    LEFT JOIN #scd_rows AS type1 ON type1.scd_row = p.scd_type1
    LEFT JOIN #scd_rows AS p1 ON p1.scd_row = ABS(p.scd_p1)) AS n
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
    scd_load, scd_image, scd_key, [shopno_2e95f265], [city_756bfb58], [name_7b5683c4], [citynow_a461ff68],
    [validfrom_9941b1ff], [validto_e3e89db4], [isdeleted_e09973f9], [version_2943787a], [shop_fbceb07c],
    [oldcity_b187992f])
SELECT 2, 2, t.[ShopKey], t.[ShopNo], t.[City], t.[Name], t.[CityNow], t.[ValidFrom], t.[ValidTo],
    t.[IsDeleted], t.[Version], t.[Shop], t.[OldCity]
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
JOIN (SELECT TOP (2) scd_key FROM #scd_rewrites AS p GROUP BY scd_key ORDER BY scd_key) AS p ON p.scd_key = t.[ShopKey];
GO

INSERT INTO [scd].[JournalView_Shop] (
    scd_load, scd_image, scd_key, [shopno_2e95f265], [city_756bfb58], [name_7b5683c4], [citynow_a461ff68],
    [validfrom_9941b1ff], [validto_e3e89db4], [isdeleted_e09973f9], [version_2943787a], [shop_fbceb07c],
    [oldcity_b187992f])
SELECT 2, 2, t.[ShopKey], t.[ShopNo], t.[City], t.[Name], t.[CityNow], t.[ValidFrom], t.[ValidTo],
    t.[IsDeleted], t.[Version], t.[Shop], t.[OldCity]
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
WHERE t.[ShopKey] <= 5 AND t.[ShopKey] > 3 AND t.[ShopKey] <> -1;
GO

INSERT INTO scd.LoadsView (
    DimensionId, LoadId, Kind, Revision, LoadTime, RanAt, LoginName, RunID, TaskID, NewMembers,
    NewVersions, ExpiredVersions, Type1Updates, MemberRows, CurrentRows, Changed, KeysAbove, LastKey,
    JournalLayout, Watermark, Backfilled, JournalExtras, MemoryLayout, FoundEmptied, AdoptedUntil,
    RejectedRows, Restates, FormatVersion, LastDurableKey, Milliseconds, Steps)
VALUES (1, 2, N'load', 1, CAST('2026-01-06' AS datetime2(7)), CAST('2026-06-01' AS datetime2(7)),
    SUSER_SNAME(), @RunID, @TaskID, 0, 2, 2, 2, 5, 3, 1, 3, 5, N'62270219', NULL, NULL, NULL,
    N'----------------------------------------', 0, NULL, 0, 0, 2, 3, @scd_milliseconds, @scd_steps);
GO

DROP TABLE #scd_rows;
DROP TABLE #scd_keys;
DROP TABLE #scd_rewrites;
DROP TABLE #scd_inserts;
GO
