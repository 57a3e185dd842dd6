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
FROM (SELECT d.[ShopKey], c.[ShopKey] AS scd_control_key, d.[ShopNo], d.[City], d.[Name], c.[ValidFrom],
    c.[ValidTo], c.[RowHash]
    FROM [dbo].[DimShop] AS d
    LEFT JOIN [dbo].[ShopControl] AS c ON c.[ShopKey] = d.[ShopKey]
    WHERE d.[ShopKey] <> -1) AS t;
GO

CREATE TABLE #scd_found (
    scd_shape int NULL, scd_kind int NULL, scd_time datetime2(7) NULL, k1 int NULL,
    a1_city varchar(50) COLLATE SQL_Latin1_General_CP1_CI_AS NULL,
    a2_name varchar(50) COLLATE SQL_Latin1_General_CP1_CI_AS NULL, scd_key bigint NULL,
    scd_start datetime2(7) NULL, scd_held1 datetime2(0) NULL);
GO

INSERT INTO #scd_found (
    scd_shape, scd_kind, scd_time, k1, a1_city, a2_name, scd_key, scd_start, scd_held1)
SELECT CASE WHEN s.scd_kind = 4 THEN s.scd_shape
        WHEN s.scd_shape IN (-1, 32) THEN s.scd_shape ELSE s.scd_shape END,
    s.scd_kind, CAST(NULL AS datetime2(7)), s.scd_k1, s.a1_city, s.a2_name, s.scd_key, s.scd_start,
    s.scd_held1
FROM (SELECT CASE WHEN NOT (t.[ShopNo] IS NOT NULL) THEN 0
            WHEN CASE WHEN t.[ShopKey] > 0
                AND COALESCE(CAST(t.[ValidFrom] AS datetime2(7)), CAST('00010101' AS datetime2(7))) < CAST('2026-01-06' AS datetime2(7)) THEN 0 ELSE 1 END = 1 THEN -1
            ELSE 1
                + CASE WHEN (t.[City] COLLATE Latin1_General_BIN2 = s.a1_city COLLATE Latin1_General_BIN2
                    OR (t.[City] IS NULL AND s.a1_city IS NULL)) THEN 0 ELSE 64 END
                + CASE WHEN (t.[Name] COLLATE Latin1_General_BIN2 = s.a2_name COLLATE Latin1_General_BIN2
                    OR (t.[Name] IS NULL AND s.a2_name IS NULL)) THEN 0 ELSE 128 END END AS scd_shape,
        s.scd_kind AS scd_kind, s.k1 AS k1, s.k1 AS scd_k1, s.a1_city AS a1_city, s.a2_name AS a2_name,
        CASE WHEN t.[ShopNo] IS NOT NULL THEN CAST(t.[ShopKey] AS bigint) END AS scd_key,
        CASE WHEN t.[ShopNo] IS NOT NULL THEN COALESCE(CAST(t.[ValidFrom] AS datetime2(7)), CAST('00010101' AS datetime2(7))) END AS scd_start,
        t.[ValidTo] AS scd_held1
    FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, 0 AS scd_kind
        FROM [dbo].[Stage]) AS s
    LEFT JOIN (SELECT d.[ShopKey], c.[ShopKey] AS scd_control_key, d.[ShopNo], d.[City], d.[Name], c.[ValidFrom],
        c.[ValidTo], c.[RowHash]
        FROM [dbo].[DimShop] AS d
        LEFT JOIN [dbo].[ShopControl] AS c ON c.[ShopKey] = d.[ShopKey]
        WHERE d.[ShopKey] <> -1) AS t
        ON t.[ShopNo] = s.k1 AND t.[ValidTo] IS NULL AND t.scd_control_key IS NOT NULL
    WHERE CASE WHEN t.[ShopNo] IS NOT NULL
        AND (t.[City] COLLATE Latin1_General_BIN2 = s.a1_city COLLATE Latin1_General_BIN2
            OR (t.[City] IS NULL AND s.a1_city IS NULL))
        AND (t.[Name] COLLATE Latin1_General_BIN2 = s.a2_name COLLATE Latin1_General_BIN2
            OR (t.[Name] IS NULL AND s.a2_name IS NULL)) THEN 0 ELSE 1 END = 1
    UNION ALL
    SELECT CASE WHEN CASE WHEN t.[ShopKey] > 0
            AND COALESCE(CAST(t.[ValidFrom] AS datetime2(7)), CAST('00010101' AS datetime2(7))) < CAST('2026-01-06' AS datetime2(7)) THEN 0 ELSE 1 END = 1 THEN -1 ELSE 32 END AS scd_shape,
        s.scd_kind AS scd_kind, s.k1 AS k1, s.k1 AS scd_k1, s.a1_city AS a1_city, s.a2_name AS a2_name,
        CASE WHEN t.[ShopNo] IS NOT NULL THEN CAST(t.[ShopKey] AS bigint) END AS scd_key,
        CASE WHEN t.[ShopNo] IS NOT NULL THEN COALESCE(CAST(t.[ValidFrom] AS datetime2(7)), CAST('00010101' AS datetime2(7))) END AS scd_start,
        t.[ValidTo] AS scd_held1
    FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, 0 AS scd_kind
        FROM [dbo].[Stage]) AS s
    JOIN (SELECT d.[ShopKey], c.[ShopKey] AS scd_control_key, d.[ShopNo], d.[City], d.[Name], c.[ValidFrom],
        c.[ValidTo], c.[RowHash]
        FROM [dbo].[DimShop] AS d
        LEFT JOIN [dbo].[ShopControl] AS c ON c.[ShopKey] = d.[ShopKey]
        WHERE d.[ShopKey] <> -1) AS t ON t.[ShopNo] = s.k1
    WHERE NOT (t.[ValidTo] IS NULL)
        AND CASE WHEN (t.[Name] COLLATE Latin1_General_BIN2 = s.a2_name COLLATE Latin1_General_BIN2
            OR (t.[Name] IS NULL AND s.a2_name IS NULL)) THEN 0 ELSE 1 END = 1) AS s;
GO

SELECT f.scd_shape, COUNT_BIG(*), MIN(f.scd_time), MAX(f.scd_time), MIN(f.scd_start), MAX(f.scd_start)
FROM #scd_found AS f
GROUP BY f.scd_shape;
GO

CREATE TABLE #scd_irregular (
    k1 int NULL);
GO

INSERT INTO #scd_irregular
SELECT k1
FROM #scd_found AS f
GROUP BY k1
HAVING SUM(CASE WHEN f.scd_shape <> 32 AND f.scd_shape IN (65, 129) THEN 1 WHEN f.scd_shape = 32 THEN 0 ELSE 2 END) <> 1
UNION
SELECT k1
FROM (SELECT s.k1 AS k1 FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, 0 AS scd_kind
    FROM [dbo].[Stage]) AS s) AS s
WHERE EXISTS (SELECT 1 FROM #scd_found AS f WHERE f.k1 = s.k1)
GROUP BY k1
HAVING COUNT(*) > 1
UNION
SELECT k1
FROM (SELECT f.k1, COALESCE(CAST(t.[ValidFrom] AS datetime2(7)), CAST('00010101' AS datetime2(7))) AS starts, CAST(t.[ValidTo] AS datetime2(7)) AS ends,
        COALESCE(LEAD(COALESCE(CAST(t.[ValidFrom] AS datetime2(7)), CAST('00010101' AS datetime2(7)))) OVER (PARTITION BY t.[ShopNo]
            ORDER BY t.[ValidFrom], CASE WHEN t.[ValidTo] IS NULL THEN 1 ELSE 0 END, t.[ValidTo], t.[ShopKey]), f.scd_start) AS next_start,
        CASE WHEN t.[ShopKey] = f.scd_key THEN 1 ELSE 0 END AS is_own,
        CASE WHEN f.scd_key IS NOT NULL AND t.[ShopKey] IS NOT NULL
            AND (t.[ShopKey] = f.scd_key OR CASE WHEN (t.[ValidTo] IS NULL OR t.[ValidTo] IS NULL) THEN 0 ELSE 1 END = 1)
            AND COUNT(*) OVER (PARTITION BY t.[ShopNo], t.[ShopKey]) = 1 THEN 1 ELSE 0 END AS is_sound
    FROM #scd_found AS f
    JOIN (SELECT d.[ShopKey], c.[ShopKey] AS scd_control_key, d.[ShopNo], d.[City], d.[Name], c.[ValidFrom],
        c.[ValidTo], c.[RowHash]
        FROM [dbo].[DimShop] AS d
        LEFT JOIN [dbo].[ShopControl] AS c ON c.[ShopKey] = d.[ShopKey]
        WHERE d.[ShopKey] <> -1) AS t ON t.[ShopNo] = f.k1
    WHERE CASE WHEN (f.scd_shape = 32) THEN 0 ELSE 1 END = 1) AS h
WHERE CASE WHEN h.is_sound = 1 AND (h.is_own = 1 OR (h.starts < h.ends AND h.ends <= h.next_start)) THEN 0 ELSE 1 END = 1;
GO

SELECT COUNT_BIG(*), COUNT_BIG(CASE WHEN t.[ValidTo] IS NULL AND t.scd_control_key IS NOT NULL THEN 1 END)
FROM (SELECT d.[ShopKey], c.[ShopKey] AS scd_control_key, d.[ShopNo], d.[City], d.[Name], c.[ValidFrom],
    c.[ValidTo], c.[RowHash]
    FROM [dbo].[DimShop] AS d
    LEFT JOIN [dbo].[ShopControl] AS c ON c.[ShopKey] = d.[ShopKey]
    WHERE d.[ShopKey] <> -1) AS t;
GO

INSERT INTO [scd].[JournalView_Shop] (
    scd_load, scd_image, scd_key, scd_end, [shopno_2e95f265], [validto_e3e89db4])
SELECT 2, 3, p.scd_key, p.scd_end, p.k1, p.scd_held1
FROM (SELECT f.scd_key, f.k1, f.scd_held1, CAST('2026-01-06' AS datetime2(7)) AS scd_end
    FROM #scd_found AS f
    WHERE f.scd_shape IN (65)) AS p;
GO

INSERT INTO [scd].[JournalView_Shop] (
    scd_load, scd_image, scd_key, [shopno_2e95f265], [city_f210a382], [name_97f84946],
    [validfrom_9941b1ff], [validto_e3e89db4], [rowhash_5a961378])
SELECT 2, 1, t.[ShopKey], t.[ShopNo], t.[City], t.[Name], t.[ValidFrom], t.[ValidTo], t.[RowHash]
FROM (SELECT d.[ShopKey], c.[ShopKey] AS scd_control_key, d.[ShopNo], d.[City], d.[Name], c.[ValidFrom],
    c.[ValidTo], c.[RowHash]
    FROM [dbo].[DimShop] AS d
    LEFT JOIN [dbo].[ShopControl] AS c ON c.[ShopKey] = d.[ShopKey]
    WHERE d.[ShopKey] <> -1) AS t
JOIN (SELECT TOP (1) scd_key FROM (SELECT f.scd_key, f.k1, f.a1_city, f.a2_name, CAST(NULL AS datetime2(7)) AS scd_end,
        CAST(NULL AS datetime2(7)) AS scd_start, 0 AS scd_moves_end, CAST(NULL AS int) AS scd_type2,
        1 AS scd_type1
    FROM #scd_found AS f
    WHERE f.scd_shape IN (129)) AS p GROUP BY scd_key ORDER BY scd_key) AS p ON p.scd_key = t.[ShopKey];
GO

UPDATE t
SET [ValidTo] = CAST(p.scd_end AS datetime2(0))
FROM [dbo].[ShopControl] AS t
JOIN (SELECT TOP (1) scd_key, MAX(scd_end) AS scd_end
    FROM (SELECT f.scd_key, f.k1, f.scd_held1, CAST('2026-01-06' AS datetime2(7)) AS scd_end
        FROM #scd_found AS f
        WHERE f.scd_shape IN (65)) AS p
    GROUP BY scd_key
    HAVING COUNT(*) < 2
    ORDER BY scd_key) AS p ON p.scd_key = t.[ShopKey];
GO

UPDATE t
SET [Name] = CASE WHEN p.scd_type1 IS NULL THEN t.[Name] ELSE p.a2_name END
FROM [dbo].[DimShop] AS t
JOIN (SELECT f.scd_key, f.k1, f.a1_city, f.a2_name, CAST(NULL AS datetime2(7)) AS scd_end,
        CAST(NULL AS datetime2(7)) AS scd_start, 0 AS scd_moves_end, CAST(NULL AS int) AS scd_type2,
        1 AS scd_type1
    FROM #scd_found AS f
    WHERE f.scd_shape IN (129)) AS p ON p.scd_key = t.[ShopKey];
GO

UPDATE t
SET [ValidTo] = CASE WHEN p.scd_moves_end = 0 THEN t.[ValidTo] ELSE CAST(p.scd_end AS datetime2(0)) END
FROM [dbo].[ShopControl] AS t
JOIN (SELECT f.scd_key, f.k1, f.a1_city, f.a2_name, CAST(NULL AS datetime2(7)) AS scd_end,
        CAST(NULL AS datetime2(7)) AS scd_start, 0 AS scd_moves_end, CAST(NULL AS int) AS scd_type2,
        1 AS scd_type1
    FROM #scd_found AS f
    WHERE f.scd_shape IN (129)) AS p ON p.scd_key = t.[ShopKey];
GO

SELECT MAX([ShopKey])
FROM [dbo].[DimShop]
WHERE [ShopKey] <> -1;
GO

INSERT INTO [dbo].[DimShop] (
    [ShopNo], [City], [Name])
SELECT n.[ShopNo], n.[City], n.[Name]
FROM (SELECT p.scd_order, p.scd_key,
        CAST(p.scd_start AS datetime2(0)) AS [ValidFrom], CAST(p.scd_end AS datetime2(0)) AS [ValidTo],
        p.k1 AS [ShopNo], p.a1_city AS [City], p.a2_name AS [Name]
    FROM (SELECT f.scd_key, ROW_NUMBER() OVER (ORDER BY f.k1) AS scd_order, f.k1, f.a1_city, f.a2_name,
            CAST(NULL AS datetime2(7)) AS scd_end, CAST('2026-01-06' AS datetime2(7)) AS scd_start
        FROM #scd_found AS f
        WHERE f.scd_shape IN (65)) AS p) AS n
ORDER BY n.[ShopNo];
GO

SELECT COUNT_BIG(*), MIN([ShopKey]), MAX([ShopKey])
FROM [dbo].[DimShop]
WHERE [ShopKey] <> -1 AND [ShopKey] > 3;
GO

INSERT INTO [dbo].[ShopControl] (
    [ShopKey], [ValidFrom], [ValidTo], [RowHash])
SELECT k.scd_key, n.[ValidFrom], n.[ValidTo], (HASHBYTES('SHA2_256', CONCAT(Name, '|', City)))
FROM (SELECT p.scd_order, p.scd_key,
        CAST(p.scd_start AS datetime2(0)) AS [ValidFrom], CAST(p.scd_end AS datetime2(0)) AS [ValidTo],
        p.k1 AS [ShopNo], p.a1_city AS [City], p.a2_name AS [Name]
    FROM (SELECT f.scd_key, ROW_NUMBER() OVER (ORDER BY f.k1) AS scd_order, f.k1, f.a1_city, f.a2_name,
            CAST(NULL AS datetime2(7)) AS scd_end, CAST('2026-01-06' AS datetime2(7)) AS scd_start
        FROM #scd_found AS f
        WHERE f.scd_shape IN (65)) AS p) AS n
JOIN (SELECT d.[ShopKey] AS scd_key, ROW_NUMBER() OVER (ORDER BY d.[ShopKey]) AS scd_order
    FROM [dbo].[DimShop] AS d
    WHERE d.[ShopKey] <= 4 AND d.[ShopKey] > 3 AND d.[ShopKey] <> -1) AS k ON k.scd_order = n.scd_order;
GO

UPDATE t
SET [RowHash] = fresh.v1
FROM [dbo].[ShopControl] AS t
JOIN (SELECT t.[ShopKey] AS scd_key, (HASHBYTES('SHA2_256', CONCAT(Name, '|', City))) AS v1
    FROM (SELECT d.[ShopKey], c.[ShopKey] AS scd_control_key, d.[ShopNo], d.[City], d.[Name], c.[ValidFrom],
        c.[ValidTo], c.[RowHash]
        FROM [dbo].[DimShop] AS d
        LEFT JOIN [dbo].[ShopControl] AS c ON c.[ShopKey] = d.[ShopKey]
        WHERE d.[ShopKey] <> -1) AS t
    JOIN (SELECT TOP (1) scd_key FROM (SELECT f.scd_key, f.k1, f.a1_city, f.a2_name, CAST(NULL AS datetime2(7)) AS scd_end,
            CAST(NULL AS datetime2(7)) AS scd_start, 0 AS scd_moves_end, CAST(NULL AS int) AS scd_type2,
            1 AS scd_type1
        FROM #scd_found AS f
        WHERE f.scd_shape IN (129)) AS p GROUP BY scd_key ORDER BY scd_key) AS p ON p.scd_key = t.[ShopKey]) AS fresh ON fresh.scd_key = t.[ShopKey];
GO

SELECT TOP (10) LoadId, Kind, Revision, LoadTime, MemberRows, CurrentRows, KeysAbove, LastKey, JournalLayout,
    Watermark, NewMembers, NewVersions, ExpiredVersions, Type1Updates, Changed
FROM scd.Loads
WHERE DimensionId = 1
    AND UndoneAt IS NULL AND Kind NOT IN ('erase', 'rename', 'merge') AND JournalLayout IS NOT NULL
ORDER BY LoadId DESC;
GO

INSERT INTO [scd].[JournalView_Shop] (
    scd_load, scd_image, scd_key, [shopno_2e95f265], [city_f210a382], [name_97f84946],
    [validfrom_9941b1ff], [validto_e3e89db4], [rowhash_5a961378])
SELECT 2, 2, t.[ShopKey], t.[ShopNo], t.[City], t.[Name], t.[ValidFrom], t.[ValidTo], t.[RowHash]
FROM (SELECT d.[ShopKey], c.[ShopKey] AS scd_control_key, d.[ShopNo], d.[City], d.[Name], c.[ValidFrom],
    c.[ValidTo], c.[RowHash]
    FROM [dbo].[DimShop] AS d
    LEFT JOIN [dbo].[ShopControl] AS c ON c.[ShopKey] = d.[ShopKey]
    WHERE d.[ShopKey] <> -1) AS t
JOIN (SELECT TOP (1) scd_key FROM (SELECT f.scd_key, f.k1, f.a1_city, f.a2_name, CAST(NULL AS datetime2(7)) AS scd_end,
        CAST(NULL AS datetime2(7)) AS scd_start, 0 AS scd_moves_end, CAST(NULL AS int) AS scd_type2,
        1 AS scd_type1
    FROM #scd_found AS f
    WHERE f.scd_shape IN (129)) AS p GROUP BY scd_key ORDER BY scd_key) AS p ON p.scd_key = t.[ShopKey];
GO

INSERT INTO [scd].[JournalView_Shop] (
    scd_load, scd_image, scd_key, [shopno_2e95f265], [city_f210a382], [name_97f84946],
    [validfrom_9941b1ff], [validto_e3e89db4], [rowhash_5a961378])
SELECT 2, 2, t.[ShopKey], t.[ShopNo], t.[City], t.[Name], t.[ValidFrom], t.[ValidTo], t.[RowHash]
FROM (SELECT d.[ShopKey], c.[ShopKey] AS scd_control_key, d.[ShopNo], d.[City], d.[Name], c.[ValidFrom],
    c.[ValidTo], c.[RowHash]
    FROM [dbo].[DimShop] AS d
    LEFT JOIN [dbo].[ShopControl] AS c ON c.[ShopKey] = d.[ShopKey]
    WHERE d.[ShopKey] <> -1) AS t
WHERE t.[ShopKey] <= 4 AND t.[ShopKey] > 3 AND t.[ShopKey] <> -1;
GO

INSERT INTO scd.LoadsView (
    DimensionId, LoadId, Kind, Revision, LoadTime, RanAt, LoginName, RunID, TaskID, NewMembers,
    NewVersions, ExpiredVersions, Type1Updates, MemberRows, CurrentRows, Changed, KeysAbove, LastKey,
    JournalLayout, Watermark, Backfilled, JournalExtras, MemoryLayout, FoundEmptied, AdoptedUntil,
    RejectedRows, Restates, FormatVersion, LastDurableKey, Milliseconds, Steps)
VALUES (1, 2, N'load', 1, CAST('2026-01-06' AS datetime2(7)), CAST('2026-06-01' AS datetime2(7)),
    SUSER_SNAME(), @RunID, @TaskID, 0, 1, 1, 1, 4, 3, 1, 3, 4, N'c0694b18', NULL, NULL, NULL,
    N'----------------------------------------', 0, NULL, 0, 0, 2, NULL, @scd_milliseconds, @scd_steps);
GO

DROP TABLE #scd_found;
DROP TABLE #scd_irregular;
GO
