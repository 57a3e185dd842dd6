/* EXEC scd.LoadShop @AsOf = '2026-01-03' */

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
    a1_city varchar(9) COLLATE SQL_Latin1_General_CP1_CI_AS NULL,
    a2_name varchar(50) COLLATE SQL_Latin1_General_CP1_CI_AS NULL, a3_ownerkey int NULL, x1 bigint NULL,
    scd_load int NULL, scd_key bigint NULL, scd_end datetime2(6) NULL, scd_flags int NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

CREATE TABLE #scd_keys (
    k1 int NULL, scd_absent int NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

INSERT INTO #scd_keys
SELECT s.k1 AS k1, 0 AS scd_absent
FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, NULL AS a3_ownerkey, [OwnerNo] AS x1,
        0 AS scd_kind
    FROM [dbo].[Stage]) AS s
LEFT JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
    ON t.[ShopNo] = s.k1 AND t.[ValidTo] IS NULL
LEFT JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS a3_ownerkey ON a3_ownerkey.[ShopKey] = t.[OwnerKey]
WHERE CASE WHEN t.[ShopNo] IS NOT NULL
    AND (t.[City] COLLATE Latin1_General_BIN2 = s.a1_city COLLATE Latin1_General_BIN2
        OR (t.[City] IS NULL AND s.a1_city IS NULL))
    AND ((CASE WHEN s.x1 IS NOT NULL THEN 0 ELSE 1 END = 1 AND t.[OwnerKey] IS NULL)
        OR (a3_ownerkey.[ShopNo] = s.x1))
    AND (t.[Name] COLLATE Latin1_General_BIN2 = s.a2_name COLLATE Latin1_General_BIN2
        OR (t.[Name] IS NULL AND s.a2_name IS NULL)) THEN 0 ELSE 1 END = 1
UNION ALL
SELECT s.k1 AS k1, 0 AS scd_absent
FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, NULL AS a3_ownerkey, [OwnerNo] AS x1,
        0 AS scd_kind
    FROM [dbo].[Stage]) AS s
JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t ON t.[ShopNo] = s.k1
WHERE NOT (t.[ValidTo] IS NULL)
    AND CASE WHEN (t.[Name] COLLATE Latin1_General_BIN2 = s.a2_name COLLATE Latin1_General_BIN2
        OR (t.[Name] IS NULL AND s.a2_name IS NULL)) THEN 0 ELSE 1 END = 1
UNION ALL
SELECT t.[ShopNo], 1
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
WHERE t.[ValidTo] IS NULL AND t.[ShopNo] IS NOT NULL
    AND EXISTS (SELECT 1
        FROM (SELECT DISTINCT s.a2_name AS a2_name
            FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, NULL AS a3_ownerkey, [OwnerNo] AS x1,
                    0 AS scd_kind
                FROM [dbo].[Stage]) AS s
            ) AS scope
        WHERE (t.[Name] = scope.a2_name OR (t.[Name] IS NULL AND scope.a2_name IS NULL)))
    AND NOT EXISTS (SELECT 1
        FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, NULL AS a3_ownerkey, [OwnerNo] AS x1,
                0 AS scd_kind
            FROM [dbo].[Stage]) AS s
        WHERE t.[ShopNo] = s.k1);
INSERT INTO #scd_rows (scd_row, scd_member, scd_part, scd_kind, scd_time, scd_fault,
    k1, a1_city, a2_name, a3_ownerkey, x1)
SELECT ROW_NUMBER() OVER (ORDER BY c.k1), RANK() OVER (ORDER BY c.k1), 0, c.*
FROM (
    SELECT s.scd_kind, CAST(NULL AS datetime2(6)) AS scd_time,
        CAST(NULL AS int) AS scd_fault,
        s.k1 AS k1, s.a1_city AS a1_city, s.a2_name AS a2_name, CAST(NULL AS int) AS a3_ownerkey, s.x1 AS x1
    FROM (SELECT s.*
        FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, NULL AS a3_ownerkey, [OwnerNo] AS x1,
                0 AS scd_kind
            FROM [dbo].[Stage]) AS s
        WHERE EXISTS (SELECT 1 FROM #scd_keys AS k WHERE k.k1 = s.k1)) AS s
    UNION ALL
    SELECT 4, NULL, NULL, k1, CAST(NULL AS varchar(9)), CAST(NULL AS varchar(50)), CAST(NULL AS int), CAST(NULL AS bigint)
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

INSERT INTO #scd_rows (scd_row, scd_member, scd_part, k1)
SELECT 1 + ROW_NUMBER() OVER (ORDER BY k1), 1 + ROW_NUMBER() OVER (ORDER BY k1), 4, k1
FROM (SELECT DISTINCT t.[ShopNo] AS k1
    FROM (SELECT * FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS w
            WHERE CASE WHEN CAST(w.[ValidTo] AS datetime2(6)) = CAST(w.[ValidFrom] AS datetime2(6)) THEN 0 ELSE 1 END = 1) AS t
        JOIN (
            SELECT t.[ShopKey] AS scd_key, 0 AS scd_withdrawn, CAST(t.[ValidFrom] AS datetime2(6)) AS scd_start,
                ROW_NUMBER() OVER (PARTITION BY t.[ShopNo]
                    ORDER BY t.[ValidFrom], CASE WHEN t.[ValidTo] IS NULL THEN 1 ELSE 0 END, t.[ValidTo], t.[ShopKey]) AS scd_place,
                LEAD(CAST(t.[ValidFrom] AS datetime2(6))) OVER (PARTITION BY t.[ShopNo]
                    ORDER BY t.[ValidFrom], CASE WHEN t.[ValidTo] IS NULL THEN 1 ELSE 0 END, t.[ValidTo], t.[ShopKey]) AS scd_next_start
            FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
            WHERE CASE WHEN CAST(t.[ValidTo] AS datetime2(6)) = CAST(t.[ValidFrom] AS datetime2(6)) THEN 0 ELSE 1 END = 1
            UNION ALL
            SELECT t.[ShopKey], 1, NULL, NULL, NULL
            FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
            WHERE CAST(t.[ValidTo] AS datetime2(6)) = CAST(t.[ValidFrom] AS datetime2(6))) AS reign ON reign.scd_key = t.[OwnerKey]
        WHERE (reign.scd_withdrawn = 1
            OR (reign.scd_place > 1 AND reign.scd_start >= DATEADD(microsecond, 1000000, CAST(t.[ValidFrom] AS datetime2(6))))
            OR reign.scd_next_start < COALESCE(CASE WHEN t.[ValidTo] IS NULL THEN NULL ELSE CAST(t.[ValidTo] AS datetime2(6)) END, CAST(CAST('9999-12-31 23:59:59.9999999' AS datetime2(7)) AS datetime2(6))))
        AND t.[ShopNo] IS NOT NULL) AS members
WHERE NOT EXISTS (SELECT 1 FROM #scd_rows AS r WHERE r.k1 = members.k1);
GO

INSERT INTO #scd_rows (scd_row, scd_member, scd_part, k1)
SELECT 1 + ROW_NUMBER() OVER (ORDER BY k1), 1 + ROW_NUMBER() OVER (ORDER BY k1), 4, k1
FROM (SELECT DISTINCT t.[ShopNo] AS k1
    FROM #scd_rows AS r
        JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS o ON o.[ShopNo] = r.k1
        JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t ON t.[OwnerKey] = o.[ShopKey]
        WHERE r.scd_row <= r.scd_member AND r.scd_row > 0
        AND t.[ShopNo] IS NOT NULL) AS members
WHERE NOT EXISTS (SELECT 1 FROM #scd_rows AS r WHERE r.k1 = members.k1);
GO

INSERT INTO #scd_rows (scd_row, scd_member, scd_part, k1)
SELECT 2 + ROW_NUMBER() OVER (ORDER BY k1), 2 + ROW_NUMBER() OVER (ORDER BY k1), 4, k1
FROM (SELECT DISTINCT t.[ShopNo] AS k1
    FROM #scd_rows AS r
        JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS o ON o.[ShopNo] = r.k1
        JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t ON t.[OwnerKey] = o.[ShopKey]
        WHERE r.scd_row <= r.scd_member AND r.scd_row > 1
        AND t.[ShopNo] IS NOT NULL) AS members
WHERE NOT EXISTS (SELECT 1 FROM #scd_rows AS r WHERE r.k1 = members.k1);
GO

INSERT INTO #scd_rows (
    scd_row, scd_member, scd_part, scd_time, scd_end, scd_key, scd_flags, k1, a1_city, a2_name,
    a3_ownerkey)
SELECT 2 + ROW_NUMBER() OVER (ORDER BY r.scd_member), r.scd_member, 1, CAST(t.[ValidFrom] AS datetime2(6)),
    CAST(t.[ValidTo] AS datetime2(6)), CAST(t.[ShopKey] AS bigint),
    CASE WHEN t.[ShopNo] IS NOT NULL THEN 1 ELSE 0 END + CASE WHEN t.[ValidTo] IS NULL THEN 2 ELSE 0 END
    + CASE WHEN t.[ValidTo] IS NULL THEN 4 ELSE 0 END,
    t.[ShopNo], t.[City], t.[Name], t.[OwnerKey]
FROM #scd_rows AS r
    JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t ON t.[ShopNo] = r.k1
    WHERE r.scd_row <= r.scd_member;
GO

CREATE TABLE #scd_a3_ownerkey (
    scd_row bigint NULL, scd_label bigint NULL, scd_key int NULL,
    scd_start datetime2(6) NULL, scd_withdrawn int NULL, scd_member bigint NULL, k1 int NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

INSERT INTO #scd_a3_ownerkey
SELECT ROW_NUMBER() OVER (ORDER BY k1), RANK() OVER (ORDER BY k1), v.*
FROM (
    SELECT t.[ShopKey] AS scd_key, CAST(t.[ValidFrom] AS datetime2(6)) AS scd_start, CASE WHEN CAST(t.[ValidTo] AS datetime2(6)) = CAST(t.[ValidFrom] AS datetime2(6)) THEN 1 ELSE 0 END AS scd_withdrawn, CAST(NULL AS bigint) AS scd_member,
        t.[ShopNo] AS k1
    FROM (
        SELECT CASE WHEN r.x1 BETWEEN -2147483648 AND 2147483647 THEN CAST(r.x1 AS int) END AS k1
        FROM #scd_rows AS r
        WHERE r.x1 IS NOT NULL
            AND CASE WHEN ((CASE WHEN r.x1 BETWEEN -2147483648 AND 2147483647 THEN CAST(r.x1 AS int) END IS NULL AND r.x1 IS NOT NULL)
                OR CASE WHEN r.x1 BETWEEN -2147483648 AND 2147483647 THEN CAST(r.x1 AS int) END <> r.x1) THEN 0 ELSE 1 END = 1
        UNION
        SELECT t.[ShopNo] FROM #scd_rows AS r JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t ON t.[ShopKey] = r.a3_ownerkey
        UNION
        SELECT k1
        FROM #scd_rows
        WHERE scd_row <= scd_member) AS wanted
    JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t ON t.[ShopNo] = wanted.k1
    WHERE t.[ShopKey] IS NOT NULL
    UNION ALL
    SELECT NULL, NULL, NULL, r.scd_member, r.k1
    FROM #scd_rows AS r
    WHERE r.scd_row <= r.scd_member AND r.scd_member IN (
        SELECT scd_member FROM #scd_rows WHERE scd_part = 1 OR (scd_part = 0 AND scd_kind = 0))) AS v;
GO

SELECT scd_row, scd_label, scd_start, scd_withdrawn, scd_member, CAST(scd_key AS bigint)
FROM #scd_a3_ownerkey ORDER BY scd_start;
GO

SELECT r.scd_row, r.scd_part, r.scd_kind, r.scd_load, r.scd_time, r.scd_end, r.scd_key, r.scd_flags,
    DENSE_RANK() OVER (PARTITION BY r.scd_member ORDER BY r.a1_city COLLATE Latin1_General_BIN2),
    DENSE_RANK() OVER (PARTITION BY r.scd_member ORDER BY r.a2_name COLLATE Latin1_General_BIN2),
    CASE WHEN r.x1 IS NOT NULL THEN COALESCE(a3_ownerkey_named.scd_label, -1) ELSE CASE WHEN r.a3_ownerkey IS NULL THEN 0 ELSE COALESCE(a3_ownerkey_held.scd_label, -1) END END,
    CASE WHEN r.a3_ownerkey IS NULL THEN 0 ELSE COALESCE(a3_ownerkey_held.scd_row, -1) END, r.scd_member
FROM #scd_rows AS r
LEFT JOIN #scd_a3_ownerkey AS a3_ownerkey_named ON a3_ownerkey_named.k1 = CASE WHEN r.x1 BETWEEN -2147483648 AND 2147483647 THEN CAST(r.x1 AS int) END
    AND CASE WHEN ((CASE WHEN r.x1 BETWEEN -2147483648 AND 2147483647 THEN CAST(r.x1 AS int) END IS NULL AND r.x1 IS NOT NULL)
        OR CASE WHEN r.x1 BETWEEN -2147483648 AND 2147483647 THEN CAST(r.x1 AS int) END <> r.x1) THEN 0 ELSE 1 END = 1
    AND a3_ownerkey_named.scd_row <= a3_ownerkey_named.scd_label
LEFT JOIN #scd_a3_ownerkey AS a3_ownerkey_held ON a3_ownerkey_held.scd_key = r.a3_ownerkey ORDER BY r.scd_member;
GO

CREATE TABLE #scd_inserts (
    scd_end datetime2(6) NULL, scd_key bigint NULL, scd_member bigint NULL, scd_start datetime2(6) NULL,
    scd_order bigint NULL, scd_closes_too bigint NULL, scd_split bigint NULL, scd_type2 bigint NULL,
    scd_type1 bigint NULL, scd_a3_ownerkey bigint NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

INSERT INTO #scd_inserts VALUES (NULL, 1, 1, '2026-01-03', 1, 1, 0, 1, 1, 0), (NULL, 2, 2, '2026-01-03', 2, 1, 0, 4, 4, -2);
GO

SELECT COUNT_BIG(*), COUNT_BIG(CASE WHEN t.[ValidTo] IS NULL THEN 1 END)
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t;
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
SELECT 2, 3, p.scd_key, p.scd_end, t.[ShopNo], t.[ValidTo]
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
JOIN (SELECT TOP (2) scd_key, MAX(scd_end) AS scd_end
    FROM (SELECT scd_key, scd_start AS scd_end FROM #scd_inserts WHERE scd_closes_too > 0) AS p
    GROUP BY scd_key
    HAVING COUNT(*) < 2
    ORDER BY scd_key) AS p ON p.scd_key = t.[ShopKey];
GO

UPDATE t
SET [ValidTo] = CAST(p.scd_end AS datetime2(0))
FROM [dbo].[DimShop] AS t
JOIN (SELECT TOP (2) scd_key, MAX(scd_end) AS scd_end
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
    [ShopKey], [ValidFrom], [ValidTo], [ShopNo], [City], [Name], [OwnerKey])
SELECT 2 + n.scd_order, n.[ValidFrom], n.[ValidTo], n.[ShopNo], n.[City], n.[Name], n.[OwnerKey]
FROM (SELECT p.scd_order, p.scd_key,
        CAST(p.scd_start AS datetime2(0)) AS [ValidFrom], CAST(p.scd_end AS datetime2(0)) AS [ValidTo],
        r.k1 AS [ShopNo], type2.a1_city AS [City], type1.a2_name AS [Name],
        CASE WHEN p.scd_a3_ownerkey = -1 THEN CAST(-1 AS int) ELSE a3_ownerkey.scd_key END AS [OwnerKey]
    FROM #scd_inserts AS p
    JOIN #scd_rows AS r ON r.scd_row = p.scd_member
    LEFT JOIN #scd_rows AS type2 ON type2.scd_row = p.scd_type2
    LEFT JOIN #scd_rows AS type1 ON type1.scd_row = p.scd_type1
    LEFT JOIN #scd_a3_ownerkey AS a3_ownerkey ON a3_ownerkey.scd_row = p.scd_a3_ownerkey) AS n
ORDER BY n.scd_order;
GO

SELECT COUNT_BIG(*), MIN([ShopKey]), MAX([ShopKey])
FROM [dbo].[DimShop]
WHERE [ShopKey] <> -1 AND [ShopKey] > 2;
GO

UPDATE t
SET [OwnerKey] = k.scd_key
FROM [dbo].[DimShop] AS t
JOIN (SELECT k.scd_key, p.scd_a3_ownerkey FROM #scd_inserts AS p JOIN (SELECT d.[ShopKey] AS scd_key, ROW_NUMBER() OVER (ORDER BY d.[ShopKey]) AS scd_order
    FROM [dbo].[DimShop] AS d
    WHERE d.[ShopKey] <= 4 AND d.[ShopKey] > 2 AND d.[ShopKey] <> -1) AS k ON k.scd_order = p.scd_order) AS p ON p.scd_key = t.[ShopKey]
JOIN (SELECT d.[ShopKey] AS scd_key, ROW_NUMBER() OVER (ORDER BY d.[ShopKey]) AS scd_order
    FROM [dbo].[DimShop] AS d
    WHERE d.[ShopKey] <= 4 AND d.[ShopKey] > 2 AND d.[ShopKey] <> -1) AS k ON k.scd_order = -1 - p.scd_a3_ownerkey;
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
    [ownerkey_ca9e5726], [validfrom_9941b1ff], [validto_e3e89db4])
SELECT 2, 2, t.[ShopKey], t.[ShopNo], t.[City], t.[Name], t.[OwnerKey], t.[ValidFrom], t.[ValidTo]
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
WHERE t.[ShopKey] <= 4 AND t.[ShopKey] > 2 AND t.[ShopKey] <> -1;
GO

INSERT INTO scd.LoadsView (
    DimensionId, LoadId, Kind, Revision, LoadTime, RanAt, LoginName, RunID, TaskID, NewMembers,
    NewVersions, ExpiredVersions, Type1Updates, MemberRows, CurrentRows, Changed, KeysAbove, LastKey,
    JournalLayout, Watermark, Backfilled, JournalExtras, MemoryLayout, FoundEmptied, AdoptedUntil,
    RejectedRows, Restates, FormatVersion, LastDurableKey, Milliseconds, Steps)
VALUES (1, 2, N'load', 1, CAST('2026-01-03' AS datetime2(7)), CAST('2026-06-01' AS datetime2(7)),
    SUSER_SNAME(), @RunID, @TaskID, 0, 2, 2, 0, 4, 2, 1, 2, 4, N'f902a1e8', NULL, NULL, NULL,
    N'----------------------------------------', 0, NULL, 0, 0, 2, NULL, @scd_milliseconds, @scd_steps);
GO

DROP TABLE #scd_rows;
DROP TABLE #scd_keys;
DROP TABLE #scd_a3_ownerkey;
DROP TABLE #scd_inserts;
GO
