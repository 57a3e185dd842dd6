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

CREATE TABLE #scd_found (
    scd_shape int NULL, scd_kind int NULL, scd_time datetime2(6) NULL, k1 int NULL,
    a1_name varchar(50) COLLATE SQL_Latin1_General_CP1_CI_AS NULL,
    a2_city varchar(50) COLLATE SQL_Latin1_General_CP1_CI_AS NULL, scd_key bigint NULL,
    scd_start datetime2(6) NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

INSERT INTO #scd_found (
    scd_shape, scd_kind, scd_time, k1, a1_name, a2_city, scd_key, scd_start)
SELECT CASE WHEN s.scd_kind = 4 THEN s.scd_shape
        WHEN s.scd_shape IN (-1, 32) THEN s.scd_shape ELSE s.scd_shape END,
    s.scd_kind, CAST(NULL AS datetime2(6)), s.scd_k1, s.a1_name, s.a2_city, s.scd_key, s.scd_start
FROM (SELECT CASE WHEN NOT (t.[ShopNo] IS NOT NULL) THEN 0
            WHEN CASE WHEN t.[ShopKey] > 0 AND CAST('00010101' AS datetime2(6)) < CAST('2026-01-06' AS datetime2(7)) THEN 0 ELSE 1 END = 1 THEN -1
            ELSE 1
                + CASE WHEN (t.[Name] COLLATE Latin1_General_BIN2 = s.a1_name COLLATE Latin1_General_BIN2
                        OR (t.[Name] IS NULL AND s.a1_name IS NULL))
                    AND (t.[City] COLLATE Latin1_General_BIN2 = s.a2_city COLLATE Latin1_General_BIN2
                        OR (t.[City] IS NULL AND s.a2_city IS NULL)) THEN 0 ELSE 128 END END AS scd_shape,
        s.scd_kind AS scd_kind, s.k1 AS k1, s.k1 AS scd_k1, s.a1_name AS a1_name, s.a2_city AS a2_city,
        CASE WHEN t.[ShopNo] IS NOT NULL THEN CAST(t.[ShopKey] AS bigint) END AS scd_key,
        CASE WHEN t.[ShopNo] IS NOT NULL THEN CAST('00010101' AS datetime2(6)) END AS scd_start
    FROM (SELECT [ShopNo] AS k1, [Name] AS a1_name, [City] AS a2_city, 0 AS scd_kind
        FROM [dbo].[Stage]) AS s
    LEFT JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
        ON t.[ShopNo] = s.k1 AND 1 = 1
    WHERE CASE WHEN t.[ShopNo] IS NOT NULL
        AND (t.[Name] COLLATE Latin1_General_BIN2 = s.a1_name COLLATE Latin1_General_BIN2
            OR (t.[Name] IS NULL AND s.a1_name IS NULL))
        AND (t.[City] COLLATE Latin1_General_BIN2 = s.a2_city COLLATE Latin1_General_BIN2
            OR (t.[City] IS NULL AND s.a2_city IS NULL)) THEN 0 ELSE 1 END = 1) AS s;
GO

SELECT f.scd_shape, COUNT_BIG(*), MIN(f.scd_time), MAX(f.scd_time), MIN(f.scd_start), MAX(f.scd_start)
FROM #scd_found AS f
GROUP BY f.scd_shape;
GO

CREATE TABLE #scd_irregular (
    k1 int NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

INSERT INTO #scd_irregular
SELECT k1
FROM #scd_found AS f
GROUP BY k1
HAVING SUM(CASE WHEN f.scd_shape <> 32 AND f.scd_shape IN (129) THEN 1 WHEN f.scd_shape = 32 THEN 0 ELSE 2 END) <> 1
UNION
SELECT k1
FROM (SELECT s.k1 AS k1 FROM (SELECT [ShopNo] AS k1, [Name] AS a1_name, [City] AS a2_city, 0 AS scd_kind
    FROM [dbo].[Stage]) AS s) AS s
WHERE EXISTS (SELECT 1 FROM #scd_found AS f WHERE f.k1 = s.k1)
GROUP BY k1
HAVING COUNT(*) > 1
UNION
SELECT k1
FROM (SELECT f.k1, CAST('00010101' AS datetime2(6)) AS starts, CAST(NULL AS datetime2(6)) AS ends,
        COALESCE(LEAD(CAST('00010101' AS datetime2(6))) OVER (PARTITION BY t.[ShopNo]
            ORDER BY t.[ShopKey]), f.scd_start) AS next_start,
        CASE WHEN t.[ShopKey] = f.scd_key THEN 1 ELSE 0 END AS is_own,
        CASE WHEN f.scd_key IS NOT NULL AND t.[ShopKey] IS NOT NULL
            AND (t.[ShopKey] = f.scd_key OR CASE WHEN (1 = 1 OR 1 = 1) THEN 0 ELSE 1 END = 1)
            AND COUNT(*) OVER (PARTITION BY t.[ShopNo], t.[ShopKey]) = 1 THEN 1 ELSE 0 END AS is_sound
    FROM #scd_found AS f
    JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t ON t.[ShopNo] = f.k1
    WHERE CASE WHEN (f.scd_shape = 32) THEN 0 ELSE 1 END = 1) AS h
WHERE CASE WHEN h.is_sound = 1 AND (h.is_own = 1 OR (1 = 1)) THEN 0 ELSE 1 END = 1;
GO

SELECT COUNT_BIG(*), COUNT_BIG(CASE WHEN 1 = 1 THEN 1 END)
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t;
GO

SELECT COUNT_BIG(*)
FROM (SELECT f.k1
    FROM #scd_found AS f
    WHERE f.scd_shape IN (129)) AS r
JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t ON t.[ShopNo] = r.k1
JOIN [dbo].[DimShop] AS other ON other.[ShopKey] = t.[ShopKey]
WHERE CASE WHEN other.[ShopNo] = t.[ShopNo] THEN 0 ELSE 1 END = 1;
GO

INSERT INTO [scd].[JournalView_Shop] (
    scd_load, scd_image, scd_key, [shopno_2e95f265], [name_7b5683c4], [city_756bfb58])
SELECT 2, 1, t.[ShopKey], t.[ShopNo], t.[Name], t.[City]
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
JOIN (SELECT TOP (2) scd_key FROM (SELECT f.scd_key, f.k1, f.a1_name, f.a2_city, CAST(NULL AS datetime2(6)) AS scd_end,
        CAST(NULL AS datetime2(6)) AS scd_start, 0 AS scd_moves_end, 1 AS scd_type1
    FROM #scd_found AS f
    WHERE f.scd_shape IN (129)) AS p GROUP BY scd_key ORDER BY scd_key) AS p ON p.scd_key = t.[ShopKey];
GO

UPDATE t
SET [Name] = CASE WHEN p.scd_type1 IS NULL THEN t.[Name] ELSE p.a1_name END,
    [City] = CASE WHEN p.scd_type1 IS NULL THEN t.[City] ELSE p.a2_city END
FROM [dbo].[DimShop] AS t
JOIN (SELECT f.scd_key, f.k1, f.a1_name, f.a2_city, CAST(NULL AS datetime2(6)) AS scd_end,
        CAST(NULL AS datetime2(6)) AS scd_start, 0 AS scd_moves_end, 1 AS scd_type1
    FROM #scd_found AS f
    WHERE f.scd_shape IN (129)) AS p ON p.scd_key = t.[ShopKey];
GO

SELECT TOP (10) LoadId, Kind, Revision, LoadTime, MemberRows, CurrentRows, KeysAbove, LastKey, JournalLayout,
    Watermark, NewMembers, NewVersions, ExpiredVersions, Type1Updates, Changed
FROM scd.Loads
WHERE DimensionId = 1
    AND UndoneAt IS NULL AND Kind NOT IN ('erase', 'rename', 'merge') AND JournalLayout IS NOT NULL
ORDER BY LoadId DESC;
GO

INSERT INTO [scd].[JournalView_Shop] (
    scd_load, scd_image, scd_key, [shopno_2e95f265], [name_7b5683c4], [city_756bfb58])
SELECT 2, 2, t.[ShopKey], t.[ShopNo], t.[Name], t.[City]
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
JOIN (SELECT TOP (2) scd_key FROM (SELECT f.scd_key, f.k1, f.a1_name, f.a2_city, CAST(NULL AS datetime2(6)) AS scd_end,
        CAST(NULL AS datetime2(6)) AS scd_start, 0 AS scd_moves_end, 1 AS scd_type1
    FROM #scd_found AS f
    WHERE f.scd_shape IN (129)) AS p GROUP BY scd_key ORDER BY scd_key) AS p ON p.scd_key = t.[ShopKey];
GO

INSERT INTO scd.LoadsView (
    DimensionId, LoadId, Kind, Revision, LoadTime, RanAt, LoginName, RunID, TaskID, NewMembers,
    NewVersions, ExpiredVersions, Type1Updates, MemberRows, CurrentRows, Changed, KeysAbove, LastKey,
    JournalLayout, Watermark, Backfilled, JournalExtras, MemoryLayout, FoundEmptied, AdoptedUntil,
    RejectedRows, Restates, FormatVersion, LastDurableKey, Milliseconds, Steps)
VALUES (1, 2, N'load', 1, CAST('2026-01-06' AS datetime2(7)), CAST('2026-06-01' AS datetime2(7)),
    SUSER_SNAME(), @RunID, @TaskID, 0, 0, 0, 2, 3, 3, 1, NULL, NULL, N'4bd85688', NULL, NULL, NULL,
    N'----------------------------------------', 0, NULL, 0, 0, 2, NULL, @scd_milliseconds, @scd_steps);
GO

DROP TABLE #scd_found;
DROP TABLE #scd_irregular;
GO
