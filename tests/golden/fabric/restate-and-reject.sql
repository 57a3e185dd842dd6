/* EXEC scd.LoadShop @Output = 'NONE' */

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

SELECT LoadTime, RejectedRows
FROM scd.Loads
WHERE DimensionId = 1 AND UndoneAt IS NULL AND Kind = 'load'
ORDER BY LoadId;
GO

SELECT s.scd_raw, CAST(s.scd_time AS datetime2(6)), 0
FROM (SELECT DISTINCT scd_raw, scd_time FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, [At] AS scd_time, [At] AS scd_raw,
        0 AS scd_kind
    FROM [dbo].[Stage]) AS s) AS s;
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

SELECT MAX(CASE WHEN LoadTime < CAST('2026-01-03' AS datetime2(7)) THEN LoadTime END),
    MIN(CASE WHEN LoadTime > CAST('2026-01-03' AS datetime2(7)) THEN LoadTime END),
    COUNT(CASE WHEN LoadTime = CAST('2026-01-03' AS datetime2(7)) THEN LoadTime END)
FROM scd.Loads
WHERE DimensionId = 1 AND UndoneAt IS NULL AND Kind = 'load';
GO

SELECT TOP (1) 1
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t;
GO

CREATE TABLE #scd_rows (
    scd_row bigint NULL, scd_member bigint NULL, scd_part int NULL, scd_kind int NULL,
    scd_time datetime2(6) NULL, scd_fault int NULL, k1 int NULL,
    a1_city varchar(9) COLLATE SQL_Latin1_General_CP1_CI_AS NULL,
    a2_name varchar(50) COLLATE SQL_Latin1_General_CP1_CI_AS NULL,
    scd_load int NULL, scd_key bigint NULL, scd_end datetime2(6) NULL, scd_flags int NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

CREATE TABLE #scd_keys (
    k1 int NULL, scd_absent int NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

INSERT INTO #scd_keys
SELECT s.k1 AS k1, 0 AS scd_absent
FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, 0 AS scd_kind
    FROM [dbo].[Stage]
    WHERE [At] IN (CAST(CAST('2026-01-03' AS datetime2(7)) AS datetime2(0)))) AS s
LEFT JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
    ON t.[ShopNo] = s.k1
        AND CASE WHEN CAST(t.[ValidFrom] AS datetime2(6)) >= CAST('2026-01-03 00:00:01' AS datetime2(7)) THEN 0 ELSE 1 END = 1
        AND (t.[ValidTo] IS NULL OR CAST(t.[ValidTo] AS datetime2(6)) >= CAST('2026-01-03 00:00:01' AS datetime2(7)))
WHERE CASE WHEN t.[ShopNo] IS NOT NULL
    AND (t.[City] COLLATE Latin1_General_BIN2 = s.a1_city COLLATE Latin1_General_BIN2
        OR (t.[City] IS NULL AND s.a1_city IS NULL))
    AND (t.[Name] COLLATE Latin1_General_BIN2 = s.a2_name COLLATE Latin1_General_BIN2
        OR (t.[Name] IS NULL AND s.a2_name IS NULL)) THEN 0 ELSE 1 END = 1
UNION ALL
SELECT t.[ShopNo], 1
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
WHERE CASE WHEN CAST(t.[ValidFrom] AS datetime2(6)) >= CAST('2026-01-03 00:00:01' AS datetime2(7)) THEN 0 ELSE 1 END = 1
    AND (t.[ValidTo] IS NULL OR CAST(t.[ValidTo] AS datetime2(6)) >= CAST('2026-01-03 00:00:01' AS datetime2(7)))
    AND t.[ShopNo] IS NOT NULL
    AND NOT EXISTS (SELECT 1
        FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, 0 AS scd_kind
            FROM [dbo].[Stage]
            WHERE [At] IN (CAST(CAST('2026-01-03' AS datetime2(7)) AS datetime2(0)))) AS s
        WHERE t.[ShopNo] = s.k1);
INSERT INTO #scd_rows (scd_row, scd_member, scd_part, scd_kind, scd_time, scd_fault,
    k1, a1_city, a2_name)
SELECT ROW_NUMBER() OVER (ORDER BY c.k1), RANK() OVER (ORDER BY c.k1), 0, c.*
FROM (
    SELECT s.scd_kind, CAST(NULL AS datetime2(6)) AS scd_time,
        CASE WHEN (CASE WHEN (CAST(CAST(s.a1_city AS varchar(9)) AS nvarchar(9)) COLLATE Latin1_General_BIN2 = s.a1_city COLLATE Latin1_General_BIN2
            OR (CAST(s.a1_city AS varchar(9)) IS NULL AND s.a1_city IS NULL)) THEN 0 ELSE 1 END = 1) THEN 1 END AS scd_fault,
        s.k1 AS k1, CAST(s.a1_city AS varchar(9)) AS a1_city, s.a2_name AS a2_name
    FROM (SELECT s.*
        FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, 0 AS scd_kind
            FROM [dbo].[Stage]
            WHERE [At] IN (CAST(CAST('2026-01-03' AS datetime2(7)) AS datetime2(0)))) AS s
        WHERE EXISTS (SELECT 1 FROM #scd_keys AS k WHERE k.k1 = s.k1)) AS s
    UNION ALL
    SELECT 4, NULL, NULL, k1, CAST(NULL AS varchar(9)), CAST(NULL AS varchar(50))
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

SELECT COUNT_BIG(*),
    COUNT_BIG(CASE WHEN (CASE WHEN (CAST(CAST(s.a1_city AS varchar(9)) AS nvarchar(9)) COLLATE Latin1_General_BIN2 = s.a1_city COLLATE Latin1_General_BIN2
        OR (CAST(s.a1_city AS varchar(9)) IS NULL AND s.a1_city IS NULL)) THEN 0 ELSE 1 END = 1) THEN 1 END)
FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, 0 AS scd_kind
    FROM [dbo].[Stage]
    WHERE [At] IN (CAST(CAST('2026-01-03' AS datetime2(7)) AS datetime2(0)))) AS s
WHERE (((CASE WHEN (CAST(CAST(s.a1_city AS varchar(9)) AS nvarchar(9)) COLLATE Latin1_General_BIN2 = s.a1_city COLLATE Latin1_General_BIN2
        OR (CAST(s.a1_city AS varchar(9)) IS NULL AND s.a1_city IS NULL)) THEN 0 ELSE 1 END = 1)))
    AND EXISTS (SELECT 1 FROM #scd_rows AS r WHERE r.scd_fault = 1 AND r.k1 = s.k1);
GO

SELECT TOP (11) COUNT_BIG(*) OVER (), s.a1_city AS scd_value, s.k1 AS scd_k1
FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, 0 AS scd_kind
    FROM [dbo].[Stage]
    WHERE [At] IN (CAST(CAST('2026-01-03' AS datetime2(7)) AS datetime2(0)))) AS s
WHERE (CASE WHEN (CAST(CAST(s.a1_city AS varchar(9)) AS nvarchar(9)) COLLATE Latin1_General_BIN2 = s.a1_city COLLATE Latin1_General_BIN2
        OR (CAST(s.a1_city AS varchar(9)) IS NULL AND s.a1_city IS NULL)) THEN 0 ELSE 1 END = 1)
    AND EXISTS (SELECT 1 FROM #scd_rows AS r WHERE r.scd_fault = 1 AND r.k1 = s.k1)
    AND LEN(s.a1_city) > 9
ORDER BY scd_k1;
GO

SELECT TOP (11) COUNT_BIG(*) OVER (), s.a1_city AS scd_value, s.k1 AS scd_k1
FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, 0 AS scd_kind
    FROM [dbo].[Stage]
    WHERE [At] IN (CAST(CAST('2026-01-03' AS datetime2(7)) AS datetime2(0)))) AS s
WHERE (CASE WHEN (CAST(CAST(s.a1_city AS varchar(9)) AS nvarchar(9)) COLLATE Latin1_General_BIN2 = s.a1_city COLLATE Latin1_General_BIN2
        OR (CAST(s.a1_city AS varchar(9)) IS NULL AND s.a1_city IS NULL)) THEN 0 ELSE 1 END = 1)
    AND EXISTS (SELECT 1 FROM #scd_rows AS r WHERE r.scd_fault = 1 AND r.k1 = s.k1)
    AND CASE WHEN LEN(s.a1_city) > 9 THEN 0 ELSE 1 END = 1
ORDER BY scd_k1;
GO

DELETE FROM #scd_rows
WHERE scd_member IN (SELECT scd_member FROM #scd_rows GROUP BY scd_member HAVING MAX(scd_fault) > 0);
DELETE FROM #scd_rows WHERE (scd_member IS NULL);
UPDATE #scd_rows SET scd_part = 4 WHERE scd_fault = 1;
GO

INSERT INTO #scd_rows (
    scd_row, scd_member, scd_part, scd_time, scd_end, scd_key, scd_flags, k1, a1_city, a2_name)
SELECT 2 + ROW_NUMBER() OVER (ORDER BY r.scd_member), r.scd_member, 1, CAST(t.[ValidFrom] AS datetime2(6)),
    CAST(t.[ValidTo] AS datetime2(6)), CAST(t.[ShopKey] AS bigint),
    CASE WHEN t.[ShopNo] IS NOT NULL THEN 1 ELSE 0 END + CASE WHEN t.[ValidTo] IS NULL THEN 2 ELSE 0 END
    + CASE WHEN t.[ValidTo] IS NULL THEN 4 ELSE 0 END,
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
    scd_order bigint NULL, scd_closes_too bigint NULL, scd_split bigint NULL, scd_type2 bigint NULL,
    scd_type1 bigint NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

INSERT INTO #scd_inserts VALUES ('2026-01-05', 1, 1, '2026-01-03', 1, 1, 0, 1, 3), (NULL, 1, 1, '2026-01-05', 2, 0, 1, 3, 3);
GO

SELECT FactTable, FactKey
FROM scd.Facts WHERE DimensionId = 1;
GO

SELECT FactDurableKey, FactBusinessKey, FactTime
FROM scd.Facts
WHERE DimensionId = 1 AND LOWER(FactTable) = LOWER(N'[dbo].[Sales]')
    AND LOWER(FactKey) = LOWER(N'ShopKey') AND FactBusinessKey <> '';
GO

SELECT HAS_PERMS_BY_NAME(N'[dbo].[Sales]', 'OBJECT', N'SELECT');
GO

SELECT COUNT_BIG(*)
FROM [dbo].[Sales] AS f
WHERE f.[ShopKey] IN (
    SELECT t.[ShopKey]
    FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t JOIN (SELECT scd_key, scd_start AS scd_end FROM #scd_inserts WHERE scd_closes_too > 0) AS p ON p.scd_key = t.[ShopKey]
    UNION ALL
    SELECT -1);
GO

SELECT COUNT_BIG(*)
FROM (SELECT k1
    FROM #scd_rows WHERE scd_row IN (SELECT scd_member FROM #scd_inserts)) AS r
JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t ON t.[ShopNo] = r.k1
JOIN [dbo].[DimShop] AS other ON other.[ShopKey] = t.[ShopKey]
WHERE CASE WHEN other.[ShopNo] = t.[ShopNo] THEN 0 ELSE 1 END = 1;
GO

INSERT INTO [scd].[JournalView_Shop] (
    scd_load, scd_image, scd_key, scd_end, [shopno_2e95f265], [validto_e3e89db4])
SELECT 3, 3, p.scd_key, p.scd_end, t.[ShopNo], t.[ValidTo]
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
JOIN (SELECT TOP (1) scd_key, MAX(scd_end) AS scd_end
    FROM (SELECT scd_key, scd_start AS scd_end FROM #scd_inserts WHERE scd_closes_too > 0) AS p
    GROUP BY scd_key
    HAVING COUNT(*) < 2
    ORDER BY scd_key) AS p ON p.scd_key = t.[ShopKey];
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

SELECT MAX([ShopKey])
FROM [dbo].[DimShop]
WHERE [ShopKey] <> -1;
GO

SELECT MAX(LastKey)
FROM scd.Loads
WHERE DimensionId = 1;
GO

INSERT INTO [dbo].[DimShop] (
    [ShopKey], [ValidFrom], [ValidTo], [ShopNo], [City], [Name])
SELECT 3 + n.scd_order, n.[ValidFrom], n.[ValidTo], n.[ShopNo], n.[City], n.[Name]
FROM (SELECT p.scd_order, p.scd_key,
        CAST(p.scd_start AS datetime2(0)) AS [ValidFrom], CAST(p.scd_end AS datetime2(0)) AS [ValidTo],
        r.k1 AS [ShopNo], type2.a1_city AS [City], type1.a2_name AS [Name]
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

INSERT INTO scd.RejectsView (DimensionId, LoadId, Place, RejectedAt, Member, ColumnName, SourceValue, Reason)
VALUES (1, 3, 1, SYSDATETIME(), N'ShopNo = 2', N'City', N'Interlaken',
    N'City is varchar(9), and the source''s value is too long.');
GO

INSERT INTO [scd].[JournalView_Shop] (
    scd_load, scd_image, scd_key, [shopno_2e95f265], [city_756bfb58], [name_7b5683c4],
    [validfrom_9941b1ff], [validto_e3e89db4])
SELECT 3, 2, t.[ShopKey], t.[ShopNo], t.[City], t.[Name], t.[ValidFrom], t.[ValidTo]
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
WHERE t.[ShopKey] <= 5 AND t.[ShopKey] > 3 AND t.[ShopKey] <> -1;
GO

INSERT INTO scd.LoadsView (
    DimensionId, LoadId, Kind, Revision, LoadTime, RanAt, LoginName, RunID, TaskID, NewMembers,
    NewVersions, ExpiredVersions, Type1Updates, MemberRows, CurrentRows, Changed, KeysAbove, LastKey,
    JournalLayout, Watermark, Backfilled, JournalExtras, MemoryLayout, FoundEmptied, AdoptedUntil,
    RejectedRows, Restates, FormatVersion, LastDurableKey, Milliseconds, Steps)
VALUES (1, 3, N'load', 1, CAST('2026-01-03' AS datetime2(7)), CAST('2026-06-01' AS datetime2(7)),
    SUSER_SNAME(), @RunID, @TaskID, 0, 2, 1, 0, NULL, NULL, 1, 3, 5, N'ef3ffbe3', NULL, NULL, NULL,
    N'----------------------------------------', 0, NULL, 1, 1, 2, NULL, @scd_milliseconds, @scd_steps);
GO

DROP TABLE #scd_rows;
DROP TABLE #scd_keys;
DROP TABLE #scd_inserts;
GO
