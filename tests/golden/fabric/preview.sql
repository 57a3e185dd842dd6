/* EXEC scd.LoadShop @AsOf = '2026-01-06', @Execute = 'N' */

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

CREATE TABLE #scd_rows (
    scd_row bigint NULL, scd_member bigint NULL, scd_part int NULL, scd_kind int NULL,
    scd_time datetime2(6) NULL, scd_fault int NULL, k1 int NULL,
    a1_city varchar(50) COLLATE SQL_Latin1_General_CP1_CI_AS NULL,
    a2_name varchar(50) COLLATE SQL_Latin1_General_CP1_CI_AS NULL,
    scd_load int NULL, scd_key bigint NULL, scd_end datetime2(6) NULL, scd_flags int NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

CREATE TABLE #scd_keys (
    k1 int NULL, scd_absent int NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

INSERT INTO #scd_keys
SELECT s.k1 AS k1, 0 AS scd_absent
FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, 0 AS scd_kind
    FROM [dbo].[Stage]) AS s
LEFT JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
    ON t.[ShopNo] = s.k1
        AND (t.[ValidTo] IS NULL OR t.[ValidTo] >= CAST(CAST('9999-12-31' AS datetime2(7)) AS date))
WHERE CASE WHEN t.[ShopNo] IS NOT NULL
    AND (t.[City] COLLATE Latin1_General_BIN2 = s.a1_city COLLATE Latin1_General_BIN2
        OR (t.[City] IS NULL AND s.a1_city IS NULL))
    AND (t.[Name] COLLATE Latin1_General_BIN2 = s.a2_name COLLATE Latin1_General_BIN2
        OR (t.[Name] IS NULL AND s.a2_name IS NULL)) THEN 0 ELSE 1 END = 1
UNION ALL
SELECT s.k1 AS k1, 0 AS scd_absent
FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, 0 AS scd_kind
    FROM [dbo].[Stage]) AS s
JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t ON t.[ShopNo] = s.k1
WHERE NOT ((t.[ValidTo] IS NULL OR t.[ValidTo] >= CAST(CAST('9999-12-31' AS datetime2(7)) AS date)))
    AND CASE WHEN (t.[Name] COLLATE Latin1_General_BIN2 = s.a2_name COLLATE Latin1_General_BIN2
        OR (t.[Name] IS NULL AND s.a2_name IS NULL)) THEN 0 ELSE 1 END = 1;
INSERT INTO #scd_rows (scd_row, scd_member, scd_part, scd_kind, scd_time, scd_fault,
    k1, a1_city, a2_name)
SELECT ROW_NUMBER() OVER (ORDER BY c.k1), RANK() OVER (ORDER BY c.k1), 0, c.*
FROM (
    SELECT s.scd_kind, CAST(NULL AS datetime2(6)) AS scd_time,
        CAST(NULL AS int) AS scd_fault,
        s.k1 AS k1, s.a1_city AS a1_city, s.a2_name AS a2_name
    FROM (SELECT s.*
        FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, 0 AS scd_kind
            FROM [dbo].[Stage]) AS s
        WHERE EXISTS (SELECT 1 FROM #scd_keys AS k WHERE k.k1 = s.k1)) AS s) AS c;
INSERT INTO #scd_rows (scd_fault, k1)
SELECT DISTINCT 1, k.k1
FROM #scd_keys AS k
WHERE NOT EXISTS (SELECT 1 FROM #scd_rows AS r WHERE r.k1 = k.k1);
GO

SELECT COUNT_BIG(*), MAX(scd_row - scd_member), MAX(scd_fault)
FROM #scd_rows;
GO

SELECT r.scd_kind, r.scd_time, CAST(t.[ValidFrom] AS datetime2(6)), CAST(t.[ValidTo] AS datetime2(6)),
    CAST(t.[ShopKey] AS bigint),
    CASE WHEN t.[ShopNo] IS NOT NULL THEN 1 ELSE 0 END
    + CASE WHEN (t.[ValidTo] IS NULL OR t.[ValidTo] >= CAST(CAST('9999-12-31' AS datetime2(7)) AS date)) THEN 2 ELSE 0 END
    + CASE WHEN (t.[ValidTo] IS NULL OR t.[ValidTo] >= CAST(CAST('9999-12-31' AS datetime2(7)) AS date)) THEN 4 ELSE 0 END
    + CASE WHEN (t.[City] COLLATE Latin1_General_BIN2 = r.a1_city COLLATE Latin1_General_BIN2
        OR (t.[City] IS NULL AND r.a1_city IS NULL)) THEN 0 ELSE 16384 END
    + CASE WHEN (t.[Name] COLLATE Latin1_General_BIN2 = r.a2_name COLLATE Latin1_General_BIN2
        OR (t.[Name] IS NULL AND r.a2_name IS NULL)) THEN 0 ELSE 32768 END,
    m.scd_kind, m.scd_time, r.scd_member
FROM #scd_rows AS r
LEFT JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t ON t.[ShopNo] = r.k1
LEFT JOIN [scd].[MemoryView_Shop] AS m ON m.k1 = r.k1 AND (t.[ValidTo] IS NULL OR t.[ValidTo] >= CAST(CAST('9999-12-31' AS datetime2(7)) AS date))
ORDER BY r.scd_member, t.[ShopKey], m.scd_load, m.scd_kind DESC;
GO

CREATE TABLE #scd_closes (
    scd_end datetime2(6) NULL, scd_key bigint NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

INSERT INTO #scd_closes VALUES ('2026-01-05', 1);
GO

CREATE TABLE #scd_rewrites (
    scd_end datetime2(6) NULL, scd_key bigint NULL, scd_member bigint NULL, scd_start datetime2(6) NULL,
    scd_moves_end bigint NULL, scd_type2 bigint NULL, scd_type1 bigint NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

INSERT INTO #scd_rewrites VALUES (NULL, 2, 2, NULL, 0, NULL, 2);
GO

CREATE TABLE #scd_inserts (
    scd_end datetime2(6) NULL, scd_key bigint NULL, scd_member bigint NULL, scd_start datetime2(6) NULL,
    scd_order bigint NULL, scd_closes_too bigint NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

INSERT INTO #scd_inserts VALUES (NULL, 1, 1, '2026-01-06', 1, 0);
GO

SELECT COUNT_BIG(*),
    COUNT_BIG(CASE WHEN (t.[ValidTo] IS NULL OR t.[ValidTo] >= CAST(CAST('9999-12-31' AS datetime2(7)) AS date)) THEN 1 END)
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t;
GO

SELECT COUNT_BIG(*)
FROM (SELECT k1
    FROM #scd_rows WHERE scd_row IN (SELECT scd_member FROM #scd_rewrites
        UNION ALL
        SELECT scd_member FROM #scd_inserts
        UNION ALL
        SELECT r.scd_member
        FROM #scd_closes AS p
        JOIN [dbo].[DimShop] AS t ON t.[ShopKey] = p.scd_key
        JOIN #scd_rows AS r ON t.[ShopNo] = r.k1)) AS r
JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t ON t.[ShopNo] = r.k1
JOIN [dbo].[DimShop] AS other ON other.[ShopKey] = t.[ShopKey]
WHERE CASE WHEN other.[ShopNo] = t.[ShopNo] THEN 0 ELSE 1 END = 1;
GO

SELECT TOP (10000) r.scd_member, CAST(t.[ShopKey] AS bigint), CAST(t.[ValidFrom] AS datetime2(6)), p.scd_end, p.scd_key,
    r.k1, t.[City], t.[Name], t.[City], t.[Name]
FROM (SELECT scd_key, scd_end FROM #scd_closes) AS p
JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t ON p.scd_key = t.[ShopKey]
JOIN #scd_rows AS r ON t.[ShopNo] = r.k1 AND r.scd_row <= r.scd_member
ORDER BY r.scd_member;
GO

SELECT TOP (10000) r.scd_member, CAST(t.[ShopKey] AS bigint), COALESCE(p.scd_start, CAST(t.[ValidFrom] AS datetime2(6))),
    COALESCE(p.scd_end, CAST('9999-12-31' AS datetime2(7))), p.scd_key, r.k1, t.[City], t.[Name],
    CASE WHEN p.scd_type2 IS NULL THEN t.[City] ELSE r.a1_city END,
    CASE WHEN p.scd_type1 IS NULL THEN t.[Name] ELSE r.a2_name END
FROM #scd_rewrites AS p
JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t ON p.scd_key = t.[ShopKey]
JOIN #scd_rows AS r ON r.scd_row = p.scd_member
ORDER BY r.scd_member;
GO

SELECT TOP (10000) r.scd_member, CAST(NULL AS bigint), p.scd_start,
    COALESCE(p.scd_end, CAST('9999-12-31' AS datetime2(7))), p.scd_key, r.k1, t.[City], t.[Name],
    r.a1_city, r.a2_name
FROM #scd_inserts AS p
JOIN #scd_rows AS r ON r.scd_row = p.scd_member
LEFT JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t ON p.scd_key = t.[ShopKey]
ORDER BY r.scd_member;
GO

DROP TABLE #scd_rows;
DROP TABLE #scd_keys;
DROP TABLE #scd_closes;
DROP TABLE #scd_rewrites;
DROP TABLE #scd_inserts;
GO
