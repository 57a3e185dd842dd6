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
    MAX(CASE WHEN UndoneAt IS NULL THEN AdoptedUntil END)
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
FROM [dbo].[DimShop] AS t;
GO

CREATE TABLE #scd_rows (
    scd_row bigint NULL, scd_member bigint NULL, scd_part int NULL, scd_kind int NULL,
    scd_time datetime2(7) NULL, scd_fault int NULL, k1 int NULL,
    a1_city varchar(9) COLLATE SQL_Latin1_General_CP1_CI_AS NULL,
    a2_name varchar(50) COLLATE SQL_Latin1_General_CP1_CI_AS NULL, x1 bigint NULL,
    scd_load int NULL, scd_key bigint NULL, scd_end datetime2(7) NULL, scd_flags int NULL);
GO

INSERT INTO #scd_rows (scd_row, scd_member, scd_part, scd_kind, scd_time, scd_fault,
    k1, a1_city, a2_name, x1, scd_end)
SELECT ROW_NUMBER() OVER (ORDER BY c.k1), RANK() OVER (ORDER BY c.k1), 0, c.*
FROM (
    SELECT s.scd_kind, CAST(s.scd_time AS datetime2(7)) AS scd_time,
        CAST(NULL AS int) AS scd_fault,
        s.k1 AS k1, s.a1_city AS a1_city, s.a2_name AS a2_name, s.x1 AS x1,
        CASE WHEN s.scd_kind = 0 THEN CAST(CASE WHEN YEAR(s.scd_end) < 9999 THEN s.scd_end END AS datetime2(7)) ELSE NULL END AS scd_end
    FROM (SELECT [ShopNo] AS k1, [City] AS a1_city, [Name] AS a2_name, [Seq] AS x1, [Until] AS scd_end,
            [At] AS scd_time, 0 AS scd_kind
        FROM [dbo].[Stage]) AS s) AS c;
GO

SELECT COUNT_BIG(*), MAX(scd_row - scd_member), MAX(scd_fault)
FROM #scd_rows;
GO

INSERT INTO #scd_rows (
    scd_row, scd_member, scd_part, scd_time, scd_end, scd_flags, k1, a1_city, a2_name)
SELECT 3 + ROW_NUMBER() OVER (ORDER BY r.scd_member), r.scd_member, 1,
    CAST(CASE WHEN t.[ValidFrom] BETWEEN 10000101 AND 99991231 THEN TRY_CAST(CAST(t.[ValidFrom] AS char(8)) AS date) END AS datetime2(7)),
    CAST(CASE WHEN t.[ValidTo] BETWEEN 10000101 AND 99991231 THEN TRY_CAST(CAST(t.[ValidTo] AS char(8)) AS date) END AS datetime2(7)),
    CASE WHEN t.[ShopNo] IS NOT NULL THEN 1 ELSE 0 END + CASE WHEN t.[ValidTo] IS NULL THEN 2 ELSE 0 END
    + CASE WHEN t.[ValidTo] IS NULL THEN 4 ELSE 0 END
    + CASE WHEN t.[ValidFrom] > 10101
        AND CAST(CASE WHEN t.[ValidFrom] BETWEEN 10000101 AND 99991231 THEN TRY_CAST(CAST(t.[ValidFrom] AS char(8)) AS date) END AS datetime2(7)) IS NULL
        OR t.[ValidTo] IS NOT NULL
        AND CAST(CASE WHEN t.[ValidTo] BETWEEN 10000101 AND 99991231 THEN TRY_CAST(CAST(t.[ValidTo] AS char(8)) AS date) END AS datetime2(7)) IS NULL THEN 16 ELSE 0 END,
    t.[ShopNo], t.[City], t.[Name]
FROM #scd_rows AS r
    JOIN [dbo].[DimShop] AS t ON t.[ShopNo] = r.k1
    WHERE r.scd_row <= r.scd_member;
GO

SELECT r.scd_row, r.scd_part, r.scd_kind, r.scd_load, r.scd_time, r.scd_end, r.scd_flags,
    DENSE_RANK() OVER (PARTITION BY r.scd_member ORDER BY r.x1),
    CASE WHEN r.a1_city IS NULL THEN 0 ELSE DENSE_RANK() OVER (PARTITION BY r.scd_member ORDER BY r.a1_city COLLATE Latin1_General_BIN2) END,
    CASE WHEN r.a2_name IS NULL THEN 0 ELSE DENSE_RANK() OVER (PARTITION BY r.scd_member ORDER BY r.a2_name COLLATE Latin1_General_BIN2) END,
    r.scd_member
FROM #scd_rows AS r ORDER BY r.scd_member;
GO

CREATE TABLE #scd_blends (
    scd_row bigint NULL, scd_base bigint NULL, a1_city bigint NULL, a2_name bigint NULL);
GO

INSERT INTO #scd_rows (
    scd_row, scd_member, scd_part, a1_city, a2_name)
SELECT b.scd_row, r.scd_member, 5, r.a1_city, r.a2_name
FROM #scd_blends AS b JOIN #scd_rows AS r ON r.scd_row = b.scd_base;
UPDATE r
SET a1_city = o.a1_city
FROM #scd_rows AS r
JOIN #scd_blends AS b ON b.scd_row = r.scd_row AND b.a1_city <> 0
LEFT JOIN #scd_rows AS o ON o.scd_row = b.a1_city;
GO

CREATE TABLE #scd_rewrites (
    scd_end datetime2(7) NULL, scd_key datetime2(7) NULL, scd_member bigint NULL,
    scd_start datetime2(7) NULL, scd_moves_end bigint NULL, scd_type2 bigint NULL, scd_type1 bigint NULL);
GO

CREATE TABLE #scd_inserts (
    scd_end datetime2(7) NULL, scd_key datetime2(7) NULL, scd_member bigint NULL,
    scd_start datetime2(7) NULL, scd_order bigint NULL, scd_closes_too bigint NULL,
    scd_key_after datetime2(7) NULL, scd_split bigint NULL, scd_type2 bigint NULL, scd_type1 bigint NULL);
GO

SELECT COUNT_BIG(*), COUNT_BIG(CASE WHEN t.[ValidTo] IS NULL THEN 1 END)
FROM [dbo].[DimShop] AS t;
GO

INSERT INTO [scd].[JournalView_Shop] (
    scd_load, scd_image, scd_start, [shopno_2e95f265], [city_f210a382], [name_97f84946],
    [validfrom_955218dc], [validto_f13f648f])
SELECT 2, 1, COALESCE(p.scd_start, p.scd_key), t.[ShopNo], t.[City], t.[Name], t.[ValidFrom], t.[ValidTo]
FROM [dbo].[DimShop] AS t
JOIN (SELECT p.*, r.k1
    FROM #scd_rewrites AS p
    JOIN #scd_rows AS r ON r.scd_row = p.scd_member) AS p ON p.k1 = t.[ShopNo]
    AND p.scd_key = COALESCE(CAST(CASE WHEN t.[ValidFrom] BETWEEN 10000101 AND 99991231 THEN TRY_CAST(CAST(t.[ValidFrom] AS char(8)) AS date) END AS datetime2(7)),
        CAST('00010101' AS datetime2(7)));
GO

UPDATE t
SET [ValidTo] = CASE WHEN p.scd_moves_end = 0 THEN t.[ValidTo] ELSE CAST(CONVERT(char(8), CAST(p.scd_end AS date), 112) AS int) END,
    [Name] = CASE WHEN p.scd_type1 IS NULL THEN t.[Name] ELSE type1.a2_name END
FROM [dbo].[DimShop] AS t
JOIN (SELECT p.*, r.k1
    FROM #scd_rewrites AS p
    JOIN #scd_rows AS r ON r.scd_row = p.scd_member) AS p ON p.k1 = t.[ShopNo]
    AND p.scd_key = COALESCE(CAST(CASE WHEN t.[ValidFrom] BETWEEN 10000101 AND 99991231 THEN TRY_CAST(CAST(t.[ValidFrom] AS char(8)) AS date) END AS datetime2(7)),
        CAST('00010101' AS datetime2(7)))
LEFT JOIN #scd_rows AS type1 ON type1.scd_row = p.scd_type1;
GO

INSERT INTO [dbo].[DimShop] (
    [ValidFrom], [ValidTo], [ShopNo], [City], [Name])
SELECT n.[ValidFrom], n.[ValidTo], n.[ShopNo], n.[City], n.[Name]
FROM (SELECT p.scd_order, p.scd_key_after AS scd_key,
        CAST(CONVERT(char(8), CAST(p.scd_start AS date), 112) AS int) AS [ValidFrom],
        CAST(CONVERT(char(8), CAST(p.scd_end AS date), 112) AS int) AS [ValidTo], r.k1 AS [ShopNo],
        type2.a1_city AS [City], type1.a2_name AS [Name]
    FROM (SELECT p.*, r.k1
        FROM #scd_inserts AS p
        JOIN #scd_rows AS r ON r.scd_row = p.scd_member) AS p
    JOIN #scd_rows AS r ON r.scd_row = p.scd_member
    LEFT JOIN #scd_rows AS type2 ON type2.scd_row = p.scd_type2
    LEFT JOIN #scd_rows AS type1 ON type1.scd_row = p.scd_type1) AS n
ORDER BY n.scd_order;
GO

SELECT TOP (10) LoadId, Kind, Revision, LoadTime, MemberRows, CurrentRows, KeysAbove, LastKey, JournalLayout,
    Watermark, NewMembers, NewVersions, ExpiredVersions, Type1Updates, Changed
FROM scd.Loads
WHERE DimensionId = 1
    AND UndoneAt IS NULL AND Kind NOT IN ('erase', 'rename', 'merge') AND JournalLayout IS NOT NULL
ORDER BY LoadId DESC;
GO

INSERT INTO [scd].[JournalView_Shop] (
    scd_load, scd_image, scd_start, [shopno_2e95f265], [city_f210a382], [name_97f84946],
    [validfrom_955218dc], [validto_f13f648f])
SELECT 2, 2,
    COALESCE(CAST(CASE WHEN t.[ValidFrom] BETWEEN 10000101 AND 99991231 THEN TRY_CAST(CAST(t.[ValidFrom] AS char(8)) AS date) END AS datetime2(7)),
        CAST('00010101' AS datetime2(7))),
    t.[ShopNo], t.[City], t.[Name], t.[ValidFrom], t.[ValidTo]
FROM [dbo].[DimShop] AS t
JOIN (SELECT COALESCE(p.scd_start, p.scd_key) AS scd_key, p.k1 FROM (SELECT p.*, r.k1
    FROM #scd_rewrites AS p
    JOIN #scd_rows AS r ON r.scd_row = p.scd_member) AS p) AS p ON p.k1 = t.[ShopNo]
    AND p.scd_key = COALESCE(CAST(CASE WHEN t.[ValidFrom] BETWEEN 10000101 AND 99991231 THEN TRY_CAST(CAST(t.[ValidFrom] AS char(8)) AS date) END AS datetime2(7)),
        CAST('00010101' AS datetime2(7)));
GO

INSERT INTO [scd].[JournalView_Shop] (
    scd_load, scd_image, scd_start, [shopno_2e95f265], [city_f210a382], [name_97f84946],
    [validfrom_955218dc], [validto_f13f648f])
SELECT 2, 8,
    COALESCE(CAST(CASE WHEN t.[ValidFrom] BETWEEN 10000101 AND 99991231 THEN TRY_CAST(CAST(t.[ValidFrom] AS char(8)) AS date) END AS datetime2(7)),
        CAST('00010101' AS datetime2(7))),
    t.[ShopNo], t.[City], t.[Name], t.[ValidFrom], t.[ValidTo]
FROM [dbo].[DimShop] AS t
JOIN (SELECT p.scd_start AS scd_key, p.scd_order, r.k1 AS k1
    FROM (SELECT p.*, r.k1
            FROM #scd_inserts AS p
            JOIN #scd_rows AS r ON r.scd_row = p.scd_member) AS p
        JOIN #scd_rows AS r ON r.scd_row = p.scd_member
        LEFT JOIN #scd_rows AS type2 ON type2.scd_row = p.scd_type2
        LEFT JOIN #scd_rows AS type1 ON type1.scd_row = p.scd_type1) AS k ON k.k1 = t.[ShopNo]
        AND k.scd_key = COALESCE(CAST(CASE WHEN t.[ValidFrom] BETWEEN 10000101 AND 99991231 THEN TRY_CAST(CAST(t.[ValidFrom] AS char(8)) AS date) END AS datetime2(7)),
            CAST('00010101' AS datetime2(7)));
GO

INSERT INTO scd.LoadsView (
    DimensionId, LoadId, Kind, Revision, LoadTime, RanAt, LoginName, RunID, TaskID, NewMembers,
    NewVersions, ExpiredVersions, Type1Updates, MemberRows, CurrentRows, Changed, KeysAbove, LastKey,
    JournalLayout, Watermark, Backfilled, JournalExtras, MemoryLayout, FoundEmptied, AdoptedUntil,
    RejectedRows, Restates, FormatVersion, LastDurableKey, Milliseconds, Steps)
VALUES (1, 2, N'load', 1, CAST('2026-01-06' AS datetime2(7)), CAST('2026-06-01' AS datetime2(7)),
    SUSER_SNAME(), @RunID, @TaskID, 0, 1, 1, 1, 2, 0, 1, NULL, NULL, N'de72ce35', NULL, NULL, NULL,
    N'----------------------------------------', 0, NULL, 0, 0, 2, NULL, @scd_milliseconds, @scd_steps);
GO

DROP TABLE #scd_rows;
DROP TABLE #scd_blends;
DROP TABLE #scd_rewrites;
DROP TABLE #scd_inserts;
GO

/* EXEC scd.UndoLoad @Dimension = 'Shop' */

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

SELECT TOP (1) LoadId, Kind, Revision, LoadTime, MemberRows, CurrentRows, KeysAbove, LastKey, JournalLayout,
    Watermark, NewMembers, NewVersions, ExpiredVersions, Type1Updates, Changed
FROM scd.Loads
WHERE DimensionId = 1 AND UndoneAt IS NULL AND Kind NOT IN ('erase', 'rename', 'merge') AND Changed = 1
ORDER BY LoadId DESC;
GO

SELECT JournalExtras
FROM scd.Loads
WHERE DimensionId = 1 AND LoadId = 2;
GO

SELECT MAX(DATALENGTH([city_f210a382])), MAX(DATALENGTH([name_97f84946]))
FROM [scd].[JournalView_Shop]
WHERE scd_load = 2;
GO

CREATE TABLE #scd_images (
    [scd_load] int NULL, [scd_image] int NULL, [scd_key] datetime2(7) NULL, [scd_end] datetime2(7) NULL,
    [scd_start] datetime2(7) NULL, [shopno_2e95f265] bigint NULL, [city_f210a382] nvarchar(8) NULL,
    [name_97f84946] nvarchar(10) NULL, [validfrom_955218dc] bigint NULL, [validto_f13f648f] bigint NULL,
    k1 int NULL);
GO

INSERT INTO #scd_images (
    [scd_load], [scd_image], [scd_key], [scd_end], [scd_start], [shopno_2e95f265], [city_f210a382],
    [name_97f84946], [validfrom_955218dc], [validto_f13f648f], k1)
SELECT [scd_load], [scd_image], scd_start, [scd_end], [scd_start], [shopno_2e95f265], [city_f210a382],
    [name_97f84946], [validfrom_955218dc], [validto_f13f648f], [shopno_2e95f265]
FROM [scd].[JournalView_Shop]
WHERE scd_load = 2;
GO

SELECT COUNT_BIG(*)
FROM (SELECT * FROM #scd_images WHERE scd_image IN (2, 8, 3)) AS j
LEFT JOIN [dbo].[DimShop] AS t ON j.k1 = t.[ShopNo]
    AND j.scd_key = COALESCE(CAST(CASE WHEN t.[ValidFrom] BETWEEN 10000101 AND 99991231 THEN TRY_CAST(CAST(t.[ValidFrom] AS char(8)) AS date) END AS datetime2(7)),
        CAST('00010101' AS datetime2(7)))
WHERE CASE WHEN t.[ShopNo] IS NOT NULL AND t.[ShopNo] = j.[shopno_2e95f265]
    AND (t.[ValidTo] = CASE WHEN j.scd_image = 3 THEN CAST(CONVERT(char(8), CAST(j.scd_end AS date), 112) AS int) ELSE j.[validto_f13f648f] END
        OR (t.[ValidTo] IS NULL
            AND CASE WHEN j.scd_image = 3 THEN CAST(CONVERT(char(8), CAST(j.scd_end AS date), 112) AS int) ELSE j.[validto_f13f648f] END IS NULL))
    AND (j.scd_image = 3
        OR ((t.[City] COLLATE Latin1_General_BIN2 = j.[city_f210a382] COLLATE Latin1_General_BIN2
                OR (t.[City] IS NULL AND j.[city_f210a382] IS NULL))
            AND (t.[Name] COLLATE Latin1_General_BIN2 = j.[name_97f84946] COLLATE Latin1_General_BIN2
                OR (t.[Name] IS NULL AND j.[name_97f84946] IS NULL))
            AND t.[ValidFrom] = j.[validfrom_955218dc])) THEN 0 ELSE 1 END = 1;
GO

SELECT COUNT_BIG(*)
FROM (SELECT * FROM #scd_images WHERE scd_image IN (1, 3)) AS j
JOIN [dbo].[DimShop] AS o ON j.k1 = o.[ShopNo]
    AND j.scd_key = COALESCE(CAST(CASE WHEN o.[ValidFrom] BETWEEN 10000101 AND 99991231 THEN TRY_CAST(CAST(o.[ValidFrom] AS char(8)) AS date) END AS datetime2(7)),
        CAST('00010101' AS datetime2(7)))
JOIN [dbo].[DimShop] AS t ON o.[ShopNo] = t.[ShopNo]
WHERE (j.[validto_f13f648f] IS NULL
        OR j.[validto_f13f648f] >= CAST(CONVERT(char(8), CAST(CAST('9999-12-31' AS datetime2(7)) AS date), 112) AS int))
    AND CASE WHEN o.[ValidTo] IS NULL THEN 0 ELSE 1 END = 1 AND t.[ValidTo] IS NULL
    AND NOT EXISTS (SELECT 1 FROM #scd_images AS i WHERE i.k1 = t.[ShopNo]
        AND i.scd_key = COALESCE(CAST(CASE WHEN t.[ValidFrom] BETWEEN 10000101 AND 99991231 THEN TRY_CAST(CAST(t.[ValidFrom] AS char(8)) AS date) END AS datetime2(7)),
            CAST('00010101' AS datetime2(7))));
GO

SELECT COUNT_BIG(CASE WHEN scd_image = 8 THEN 1 END), COUNT_BIG(CASE WHEN scd_image = 1 THEN 1 END),
    COUNT_BIG(CASE WHEN scd_image = 3 THEN 1 END)
FROM #scd_images;
GO

DELETE t FROM [dbo].[DimShop] AS t WHERE EXISTS (SELECT 1 FROM #scd_images AS i WHERE i.k1 = t.[ShopNo]
    AND i.scd_key = COALESCE(CAST(CASE WHEN t.[ValidFrom] BETWEEN 10000101 AND 99991231 THEN TRY_CAST(CAST(t.[ValidFrom] AS char(8)) AS date) END AS datetime2(7)),
        CAST('00010101' AS datetime2(7))) AND i.scd_image = 8);
GO

SELECT COUNT_BIG(*)
FROM (SELECT * FROM #scd_images WHERE scd_image IN (1)) AS j JOIN [dbo].[DimShop] AS t ON j.k1 = t.[ShopNo]
    AND j.scd_key = COALESCE(CAST(CASE WHEN t.[ValidFrom] BETWEEN 10000101 AND 99991231 THEN TRY_CAST(CAST(t.[ValidFrom] AS char(8)) AS date) END AS datetime2(7)),
        CAST('00010101' AS datetime2(7))) WHERE CASE WHEN t.[ValidFrom] = j.[validfrom_955218dc] THEN 0 ELSE 1 END = 1;
GO

UPDATE t
SET [City] = j.[city_f210a382], [Name] = j.[name_97f84946], [ValidFrom] = j.[validfrom_955218dc],
    [ValidTo] = j.[validto_f13f648f]
FROM [dbo].[DimShop] AS t
JOIN (SELECT * FROM #scd_images WHERE scd_image IN (1)) AS j ON j.k1 = t.[ShopNo]
    AND j.scd_key = COALESCE(CAST(CASE WHEN t.[ValidFrom] BETWEEN 10000101 AND 99991231 THEN TRY_CAST(CAST(t.[ValidFrom] AS char(8)) AS date) END AS datetime2(7)),
        CAST('00010101' AS datetime2(7)));
GO

DELETE FROM [scd].[JournalView_Shop] WHERE scd_load >= 2;
GO

DELETE FROM [scd].[MemoryView_Shop] WHERE scd_load >= 2;
GO

DROP TABLE #scd_images;
GO

UPDATE scd.LoadsView
SET UndoneAt = CAST('2026-06-01' AS datetime2(7)), UndoneBy = SUSER_SNAME(), JournalLayout = NULL
WHERE DimensionId = 1 AND LoadId >= 2 AND UndoneAt IS NULL AND Kind NOT IN ('erase', 'rename', 'merge');
GO
