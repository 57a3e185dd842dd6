/* EXEC scd.LoadShop @AsOf = '2026-01-05' */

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
    MAX(CASE WHEN UndoneAt IS NULL AND COALESCE(SUBSTRING(MemoryLayout, 1, 8), '') <> N'53904db1' THEN LoadId END),
    MAX(CASE WHEN UndoneAt IS NULL AND COALESCE(SUBSTRING(MemoryLayout, 9, 8), '') <> N'9977c844' THEN LoadId END),
    MAX(CASE WHEN UndoneAt IS NULL AND COALESCE(SUBSTRING(MemoryLayout, 17, 8), '') <> N'811c9dc5' THEN LoadId END),
    MAX(CASE WHEN UndoneAt IS NULL AND COALESCE(SUBSTRING(MemoryLayout, 25, 8), '') <> N'811c9dc5' THEN LoadId END),
    MAX(CASE WHEN UndoneAt IS NULL AND COALESCE(SUBSTRING(MemoryLayout, 33, 8), '') <> N'811c9dc5' THEN LoadId END)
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
    a2_name varchar(50) COLLATE SQL_Latin1_General_CP1_CI_AS NULL,
    scd_load int NULL, scd_key bigint NULL, scd_end datetime2(6) NULL, scd_flags int NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

INSERT INTO #scd_rows (scd_row, scd_member, scd_part, scd_kind, scd_time, scd_fault,
    k1, a1_city, a2_name)
SELECT ROW_NUMBER() OVER (ORDER BY c.k1), RANK() OVER (ORDER BY c.k1), 0, c.*
FROM (
    SELECT s.scd_kind, CAST(s.scd_time AS datetime2(6)) AS scd_time,
        CASE WHEN (CASE WHEN (CAST(CAST(s.a1_city AS varchar(9)) AS nvarchar(9)) COLLATE Latin1_General_BIN2 = s.a1_city COLLATE Latin1_General_BIN2
            OR (CAST(s.a1_city AS varchar(9)) IS NULL AND s.a1_city IS NULL)) THEN 0 ELSE 1 END = 1) THEN 1 END AS scd_fault,
        s.k1 AS k1, CAST(s.a1_city AS varchar(9)) AS a1_city, s.a2_name AS a2_name
    FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, [At] AS scd_time, 0 AS scd_kind
        FROM [dbo].[Stage]) AS s) AS c;
GO

SELECT COUNT_BIG(*), MAX(scd_row - scd_member), MAX(scd_fault)
FROM #scd_rows;
GO

CREATE TABLE #scd_horizons (
    scd_member bigint NULL, k1 int NULL, scd_time datetime2(6) NULL, scd_start datetime2(0) NULL,
    scd_reads_all int NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

INSERT INTO #scd_horizons (scd_member, k1, scd_time, scd_reads_all)
SELECT e.scd_member, e.k1,
    (SELECT TOP (1) m.scd_time FROM [scd].[MemoryView_Shop] AS m
        WHERE m.k1 = e.k1 AND m.scd_kind = 0 AND m.scd_time <= DATEADD(second, -1, e.scd_first)
            AND m.scd_time > CAST('1900-01-01' AS datetime2(7))
        ORDER BY m.scd_time DESC), 0
FROM (SELECT scd_member, k1, MIN(scd_time) AS scd_first
    FROM #scd_rows
    GROUP BY scd_member, k1
    HAVING MIN(scd_time) > CAST('1900-01-01' AS datetime2(7))) AS e
WHERE (SELECT MAX(m.scd_time) FROM [scd].[MemoryView_Shop] AS m WHERE m.k1 = e.k1) < CAST('9999-12-31' AS datetime2(7));
UPDATE h
SET scd_start = (SELECT MAX(t.[ValidFrom]) FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
    WHERE t.[ShopNo] = h.k1 AND t.[ValidFrom] <= CAST(h.scd_time AS datetime2(0)))
FROM #scd_horizons AS h;
DELETE h FROM #scd_horizons AS h
WHERE (SELECT COUNT(*) FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
    WHERE t.[ShopNo] = h.k1 AND t.[ValidFrom] = h.scd_start AND CAST(t.[ValidFrom] AS datetime2(6)) <= h.scd_time
        AND (t.[ValidTo] IS NULL OR CAST(t.[ValidTo] AS datetime2(6)) >= DATEADD(second, 1, h.scd_time))) <> 1;
UPDATE #scd_horizons
SET scd_reads_all = 1
WHERE scd_member IN (SELECT h.scd_member
    FROM #scd_horizons AS h
    JOIN #scd_rows AS r ON r.scd_member = h.scd_member
    JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t ON t.[ShopNo] = h.k1 AND t.[ValidFrom] = h.scd_start
    WHERE r.scd_kind > 0 OR CASE WHEN (t.[Name] COLLATE Latin1_General_BIN2 = r.a2_name COLLATE Latin1_General_BIN2
        OR (t.[Name] IS NULL AND r.a2_name IS NULL)) THEN 0 ELSE 1 END = 1);
GO

INSERT INTO #scd_rows (
    scd_row, scd_member, scd_part, scd_time, scd_end, scd_key, scd_flags, k1, a1_city, a2_name)
SELECT 3 + ROW_NUMBER() OVER (ORDER BY r.scd_member), r.scd_member, 1, CAST(t.[ValidFrom] AS datetime2(6)),
    CAST(t.[ValidTo] AS datetime2(6)), CAST(t.[ShopKey] AS bigint),
    CASE WHEN t.[ShopNo] IS NOT NULL THEN 1 ELSE 0 END + CASE WHEN t.[ValidTo] IS NULL THEN 2 ELSE 0 END
    + CASE WHEN t.[ValidTo] IS NULL THEN 4 ELSE 0 END
    + CASE WHEN t.[ValidFrom] = h.scd_start THEN 32 ELSE 0 END
    + CASE WHEN (t.[ValidFrom] < h.scd_start OR (h.scd_member > 0 AND t.[ValidFrom] IS NULL)) THEN 64 ELSE 0 END,
    t.[ShopNo], t.[City], t.[Name]
FROM #scd_rows AS r
    LEFT JOIN #scd_horizons AS h ON h.scd_member = r.scd_member
    JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t ON t.[ShopNo] = r.k1
    WHERE r.scd_row <= r.scd_member AND COALESCE(h.scd_reads_all, 1) = 1;
GO

INSERT INTO #scd_rows (
    scd_row, scd_member, scd_part, scd_time, scd_end, scd_key, scd_flags, k1, a1_city, a2_name)
SELECT 3 + ROW_NUMBER() OVER (ORDER BY r.scd_member), r.scd_member, 1, CAST(t.[ValidFrom] AS datetime2(6)),
    CAST(t.[ValidTo] AS datetime2(6)), CAST(t.[ShopKey] AS bigint),
    CASE WHEN t.[ShopNo] IS NOT NULL THEN 1 ELSE 0 END + CASE WHEN t.[ValidTo] IS NULL THEN 2 ELSE 0 END
    + CASE WHEN t.[ValidTo] IS NULL THEN 4 ELSE 0 END
    + CASE WHEN t.[ValidFrom] = h.scd_start THEN 32 ELSE 0 END
    + CASE WHEN (t.[ValidFrom] < h.scd_start OR (h.scd_member > 0 AND t.[ValidFrom] IS NULL)) THEN 64 ELSE 0 END,
    t.[ShopNo], t.[City], t.[Name]
FROM #scd_rows AS r
    LEFT JOIN #scd_horizons AS h ON h.scd_member = r.scd_member
    JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t ON t.[ShopNo] = r.k1
    WHERE r.scd_row <= r.scd_member AND h.scd_reads_all = 0 AND t.[ValidFrom] >= h.scd_start;
GO

INSERT INTO #scd_rows (
    scd_row, scd_member, scd_part, scd_kind, scd_time, scd_load, a1_city, a2_name)
SELECT 6 + ROW_NUMBER() OVER (ORDER BY m.scd_load, m.scd_kind DESC), r.scd_member, 2, m.scd_kind, m.scd_time,
    m.scd_load, m.[city_756bfb58], m.[name_7b5683c4]
FROM #scd_rows AS r
LEFT JOIN #scd_horizons AS h ON h.scd_member = r.scd_member
JOIN [scd].[MemoryView_Shop] AS m ON m.k1 = r.k1 AND m.scd_time >= COALESCE(DATEADD(second, -1, h.scd_time), CAST('00010101' AS datetime2(6)))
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

INSERT INTO #scd_inserts VALUES (NULL, 1, 1, '2026-01-05', 1, 1, 0, 1, 1), (NULL, 2, 2, '2026-01-05', 2, 1, 0, 2, 2), (NULL, 3, 3, '2026-01-05', 3, 1, 0, 3, 3);
GO

CREATE TABLE #scd_remembered (
    scd_member bigint NULL, scd_kind bigint NULL, scd_time datetime2(6) NULL, scd_row bigint NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

INSERT INTO #scd_remembered VALUES (1, 0, '2026-01-05', 1), (2, 0, '2026-01-05', 2), (3, 0, '2026-01-05', 3);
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
SELECT 5, 3, p.scd_key, p.scd_end, t.[ShopNo], t.[ValidTo]
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
JOIN (SELECT TOP (3) scd_key, MAX(scd_end) AS scd_end
    FROM (SELECT scd_key, scd_start AS scd_end FROM #scd_inserts WHERE scd_closes_too > 0) AS p
    GROUP BY scd_key
    HAVING COUNT(*) < 2
    ORDER BY scd_key) AS p ON p.scd_key = t.[ShopKey];
GO

UPDATE t
SET [ValidTo] = CAST(p.scd_end AS datetime2(0))
FROM [dbo].[DimShop] AS t
JOIN (SELECT TOP (3) scd_key, MAX(scd_end) AS scd_end
    FROM (SELECT scd_key, scd_start AS scd_end FROM #scd_inserts WHERE scd_closes_too > 0) AS p
    GROUP BY scd_key
    HAVING COUNT(*) < 2
    ORDER BY scd_key) AS p ON p.scd_key = t.[ShopKey];
GO

INSERT INTO [scd].[MemoryView_Shop] (
    scd_load, scd_kind, scd_time, k1, [city_756bfb58], [name_7b5683c4])
SELECT 5, p.scd_kind, p.scd_time, p.k1, e.a1_city, e.a2_name
FROM (SELECT p.*, r.k1
    FROM #scd_remembered AS p
    JOIN #scd_rows AS r ON r.scd_row = p.scd_member) AS p
LEFT JOIN #scd_rows AS e ON e.scd_row = p.scd_row;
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
    [ShopKey], [ValidFrom], [ValidTo], [ShopNo], [City], [Name], [Hash])
SELECT 3 + n.scd_order, n.[ValidFrom], n.[ValidTo], n.[ShopNo], n.[City], n.[Name], (HASHBYTES('MD5', City))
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

INSERT INTO [scd].[JournalView_Shop] (
    scd_load, scd_image, scd_key, [shopno_2e95f265], [city_756bfb58], [name_7b5683c4],
    [validfrom_9941b1ff], [validto_e3e89db4], [hash_0d19e9fa])
SELECT 5, 2, t.[ShopKey], t.[ShopNo], t.[City], t.[Name], t.[ValidFrom], t.[ValidTo], t.[Hash]
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
WHERE t.[ShopKey] <= 6 AND t.[ShopKey] > 3 AND t.[ShopKey] <> -1;
GO

INSERT INTO scd.LoadsView (
    DimensionId, LoadId, Kind, Revision, LoadTime, RanAt, LoginName, RunID, TaskID, NewMembers,
    NewVersions, ExpiredVersions, Type1Updates, MemberRows, CurrentRows, Changed, KeysAbove, LastKey,
    JournalLayout, Watermark, Backfilled, JournalExtras, MemoryLayout, FoundEmptied, AdoptedUntil,
    RejectedRows, Restates, FormatVersion, LastDurableKey, Milliseconds, Steps)
VALUES (1, 5, N'load', 1, CAST('2026-01-05' AS datetime2(7)), CAST('2026-06-01' AS datetime2(7)),
    SUSER_SNAME(), @RunID, @TaskID, 0, 3, 3, 0, 6, 3, 1, 3, 6, N'0537b403', NULL, NULL, NULL,
    N'53904db19977c844811c9dc5811c9dc5811c9dc5', 0, NULL, 0, 0, 2, NULL, @scd_milliseconds, @scd_steps);
GO

DROP TABLE #scd_rows;
DROP TABLE #scd_horizons;
DROP TABLE #scd_inserts;
DROP TABLE #scd_remembered;
GO

/* EXEC scd.EraseMember @Dimension = 'Shop', @Key = '1' */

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
    MAX(CASE WHEN UndoneAt IS NULL AND COALESCE(SUBSTRING(MemoryLayout, 1, 8), '') <> N'53904db1' THEN LoadId END),
    MAX(CASE WHEN UndoneAt IS NULL AND COALESCE(SUBSTRING(MemoryLayout, 9, 8), '') <> N'9977c844' THEN LoadId END),
    MAX(CASE WHEN UndoneAt IS NULL AND COALESCE(SUBSTRING(MemoryLayout, 17, 8), '') <> N'811c9dc5' THEN LoadId END),
    MAX(CASE WHEN UndoneAt IS NULL AND COALESCE(SUBSTRING(MemoryLayout, 25, 8), '') <> N'811c9dc5' THEN LoadId END),
    MAX(CASE WHEN UndoneAt IS NULL AND COALESCE(SUBSTRING(MemoryLayout, 33, 8), '') <> N'811c9dc5' THEN LoadId END)
FROM scd.Loads
WHERE DimensionId = 1;
GO

SELECT CAST((SELECT TRY_CAST(N'1' AS int)) AS int) AS k1;
GO

CREATE TABLE #scd_values (
    [City] varchar(9) COLLATE SQL_Latin1_General_CP1_CI_AS NULL,
    [Name] varchar(50) COLLATE SQL_Latin1_General_CP1_CI_AS NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

INSERT INTO #scd_values (
    [City], [Name])
VALUES (CAST(NULL AS varchar(9)), CAST(NULL AS varchar(50)));
GO

SELECT COUNT_BIG(*)
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
WHERE t.[ShopNo] = (SELECT TRY_CAST(N'1' AS int));
GO

UPDATE j
SET [city_756bfb58] = (SELECT v.[City] FROM #scd_values AS v),
    [name_7b5683c4] = (SELECT v.[Name] FROM #scd_values AS v)
FROM [scd].[Journal_Shop] AS j
WHERE (j.[shopno_2e95f265] = (SELECT TRY_CAST(N'1' AS int))
    OR j.[shopno_2e95f265] = (SELECT TRY_CAST(N'1' AS int)));
GO

UPDATE j
SET [city_756bfb58] = (SELECT v.[City] FROM #scd_values AS v),
    [name_7b5683c4] = (SELECT v.[Name] FROM #scd_values AS v)
FROM [scd].[Memory_Shop] AS j
WHERE j.k1 = (SELECT TRY_CAST(N'1' AS int));
GO

UPDATE t
SET [City] = (SELECT v.[City] FROM #scd_values AS v), [Name] = (SELECT v.[Name] FROM #scd_values AS v)
FROM [dbo].[DimShop] AS t
JOIN (SELECT t.[ShopKey] AS scd_key
    FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
    WHERE t.[ShopNo] = (SELECT TRY_CAST(N'1' AS int))) AS p ON p.scd_key = t.[ShopKey];
GO

UPDATE t
SET [Hash] = fresh.v1
FROM [dbo].[DimShop] AS t
JOIN (SELECT t.[ShopKey] AS scd_key, (HASHBYTES('MD5', City)) AS v1
    FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
    WHERE t.[ShopNo] = (SELECT TRY_CAST(N'1' AS int))) AS fresh ON fresh.scd_key = t.[ShopKey];
GO

UPDATE j
SET [hash_0d19e9fa] = (SELECT CAST((HASHBYTES('MD5', City)) AS varbinary(16)) FROM (SELECT CAST(j.[city_756bfb58] AS varchar(9)) AS [City]) AS t)
FROM [scd].[Journal_Shop] AS j
WHERE (j.[shopno_2e95f265] = (SELECT TRY_CAST(N'1' AS int))
    OR j.[shopno_2e95f265] = (SELECT TRY_CAST(N'1' AS int)));
GO

SELECT COUNT_BIG(*)
FROM [scd].[Journal_Shop] AS j
WHERE (j.[shopno_2e95f265] = (SELECT TRY_CAST(N'1' AS int))
    OR j.[shopno_2e95f265] = (SELECT TRY_CAST(N'1' AS int)));
GO

SELECT COUNT_BIG(*)
FROM [scd].[Memory_Shop] AS j
WHERE j.k1 = (SELECT TRY_CAST(N'1' AS int));
GO

DELETE FROM scd.RejectsView WHERE DimensionId = 1 AND LOWER(Member) = LOWER(N'ShopNo = 1');
GO

UPDATE scd.FailuresView
SET ErrorText = N'(erased)'
WHERE DimensionId = 1 AND (CHARINDEX(LOWER(N'ShopNo = 1;'), LOWER(ErrorText)) > 0
    OR CHARINDEX(LOWER(N'ShopNo = 1.'), LOWER(ErrorText)) > 0
    OR CHARINDEX(LOWER(N'ShopNo = 1,'), LOWER(ErrorText)) > 0
    OR CHARINDEX(LOWER(N'ShopNo = 1 '), LOWER(ErrorText)) > 0);
GO

UPDATE scd.FailuresView
SET ErrorText = N'(erased)'
WHERE DimensionId = 1 AND QuotesWarehouse = 1;
GO

UPDATE scd.RejectsView SET Reason = N'A constraint refuses it.' WHERE DimensionId = 1 AND CHARINDEX(N'A constraint refuses it.', Reason) = 1;
GO

INSERT INTO scd.LoadsView (
    DimensionId, LoadId, Kind, Revision, LoadTime, RanAt, LoginName, RunID, TaskID, NewMembers,
    NewVersions, ExpiredVersions, Type1Updates, MemberRows, CurrentRows, Changed, KeysAbove, LastKey,
    JournalLayout, Watermark, Backfilled, JournalExtras, MemoryLayout, FoundEmptied, AdoptedUntil,
    RejectedRows, Restates, FormatVersion, LastDurableKey, Milliseconds, Steps)
VALUES (1, 6, N'erase', 1, CAST('2026-06-01' AS datetime2(7)), CAST('2026-06-01' AS datetime2(7)),
    SUSER_SNAME(), @RunID, @TaskID, 0, 0, 0, 2, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL,
    N'53904db19977c844811c9dc5811c9dc5811c9dc5', 0, NULL, 0, 0, 2, NULL, @scd_milliseconds, @scd_steps);
GO

DROP TABLE #scd_values;
GO

/* EXEC scd.RenameMember @Dimension = 'Shop', @Key = '1', @To = '9' */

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
    MAX(CASE WHEN UndoneAt IS NULL AND COALESCE(SUBSTRING(MemoryLayout, 1, 8), '') <> N'53904db1' THEN LoadId END),
    MAX(CASE WHEN UndoneAt IS NULL AND COALESCE(SUBSTRING(MemoryLayout, 9, 8), '') <> N'9977c844' THEN LoadId END),
    MAX(CASE WHEN UndoneAt IS NULL AND COALESCE(SUBSTRING(MemoryLayout, 17, 8), '') <> N'811c9dc5' THEN LoadId END),
    MAX(CASE WHEN UndoneAt IS NULL AND COALESCE(SUBSTRING(MemoryLayout, 25, 8), '') <> N'811c9dc5' THEN LoadId END),
    MAX(CASE WHEN UndoneAt IS NULL AND COALESCE(SUBSTRING(MemoryLayout, 33, 8), '') <> N'811c9dc5' THEN LoadId END)
FROM scd.Loads
WHERE DimensionId = 1;
GO

SELECT CAST((SELECT TRY_CAST(N'1' AS int)) AS int) AS k1;
GO

SELECT CAST((SELECT TRY_CAST(N'9' AS int)) AS int) AS k1;
GO

SELECT TOP (1) 1
FROM [dbo].[DimShop] AS t
WHERE t.[ShopNo] = (SELECT TRY_CAST(N'9' AS int))
    AND CASE WHEN t.[ShopNo] = (SELECT TRY_CAST(N'1' AS int)) THEN 0 ELSE 1 END = 1;
GO

SELECT TOP (1) 1
FROM [scd].[MemoryView_Shop] AS t
WHERE t.k1 = (SELECT TRY_CAST(N'9' AS int))
    AND CASE WHEN t.k1 = (SELECT TRY_CAST(N'1' AS int)) THEN 0 ELSE 1 END = 1;
GO

CREATE TABLE #scd_values (
    [ShopNo] int NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

INSERT INTO #scd_values (
    [ShopNo])
VALUES ((SELECT TRY_CAST(N'9' AS int)));
GO

SELECT COUNT_BIG(*)
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
WHERE t.[ShopNo] = (SELECT TRY_CAST(N'1' AS int));
GO

UPDATE j
SET [shopno_2e95f265] = (SELECT v.[ShopNo] FROM #scd_values AS v)
FROM [scd].[Journal_Shop] AS j
WHERE (j.[shopno_2e95f265] = (SELECT TRY_CAST(N'1' AS int))
    OR j.[shopno_2e95f265] = (SELECT TRY_CAST(N'1' AS int)));
GO

UPDATE j
SET [k1] = (SELECT v.[ShopNo] FROM #scd_values AS v)
FROM [scd].[Memory_Shop] AS j
WHERE j.k1 = (SELECT TRY_CAST(N'1' AS int));
GO

UPDATE t
SET [ShopNo] = (SELECT v.[ShopNo] FROM #scd_values AS v)
FROM [dbo].[DimShop] AS t
JOIN (SELECT t.[ShopKey] AS scd_key
    FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
    WHERE t.[ShopNo] = (SELECT TRY_CAST(N'1' AS int))) AS p ON p.scd_key = t.[ShopKey];
GO

SELECT OBJECT_ID('scd.Format') + 0 * OBJECT_ID('scd.Dimensions');
GO

SELECT MAX(Version) FROM scd.Format;
GO

SELECT DimensionId, Name, Revision, Definition, AwaitedColumns, AwaitedSince, Layout,
    CASE WHEN EXISTS (SELECT 1 FROM scd.Loads AS l
        WHERE l.DimensionId = d.DimensionId AND l.Restates = 1 AND l.UndoneAt IS NULL) THEN 1 ELSE 0 END
FROM scd.Dimensions AS d
ORDER BY LowerName;
GO

UPDATE scd.RejectsView SET Member = N'ShopNo = 9' WHERE DimensionId = 1 AND LOWER(Member) = LOWER(N'ShopNo = 1');
GO

UPDATE scd.FailuresView
SET ErrorText = REPLACE(REPLACE(REPLACE(REPLACE(ErrorText, N'ShopNo = 1;', N'ShopNo = 9;'), N'ShopNo = 1.', N'ShopNo = 9.'),
        N'ShopNo = 1,', N'ShopNo = 9,'),
    N'ShopNo = 1 ', N'ShopNo = 9 ')
WHERE DimensionId = 1 AND (CHARINDEX(LOWER(N'ShopNo = 1;'), LOWER(ErrorText)) > 0
    OR CHARINDEX(LOWER(N'ShopNo = 1.'), LOWER(ErrorText)) > 0
    OR CHARINDEX(LOWER(N'ShopNo = 1,'), LOWER(ErrorText)) > 0
    OR CHARINDEX(LOWER(N'ShopNo = 1 '), LOWER(ErrorText)) > 0);
GO

INSERT INTO scd.LoadsView (
    DimensionId, LoadId, Kind, Revision, LoadTime, RanAt, LoginName, RunID, TaskID, NewMembers,
    NewVersions, ExpiredVersions, Type1Updates, MemberRows, CurrentRows, Changed, KeysAbove, LastKey,
    JournalLayout, Watermark, Backfilled, JournalExtras, MemoryLayout, FoundEmptied, AdoptedUntil,
    RejectedRows, Restates, FormatVersion, LastDurableKey, Milliseconds, Steps)
VALUES (1, 7, N'rename', 1, CAST('2026-06-01' AS datetime2(7)), CAST('2026-06-01' AS datetime2(7)),
    SUSER_SNAME(), @RunID, @TaskID, 0, 0, 0, 2, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL,
    N'53904db19977c844811c9dc5811c9dc5811c9dc5', 0, NULL, 0, 0, 2, NULL, @scd_milliseconds, @scd_steps);
GO

DROP TABLE #scd_values;
GO
