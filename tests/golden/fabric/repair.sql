/* EXEC scd.CheckDimension @Dimension = 'Shop' */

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

SELECT COUNT_BIG(*)
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
WHERE CAST(t.[ValidTo] AS datetime2(6)) < CAST(t.[ValidFrom] AS datetime2(6));
GO

SELECT FactTable, FactKey
FROM scd.Facts WHERE DimensionId = 1;
GO

SELECT COUNT_BIG(*)
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
WHERE CASE WHEN t.[ValidTo] IS NULL THEN 1 ELSE 0 END <> CASE WHEN t.[IsCurrent] = 1 THEN 1 ELSE 0 END;
GO

SELECT TOP (10) CAST(t.[ShopKey] AS bigint) AS scd_key, CAST(t.[ValidFrom] AS datetime2(6)) AS scd_start,
    CAST(t.[ValidTo] AS datetime2(6)), t.[ShopNo]
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
WHERE CASE WHEN t.[ValidTo] IS NULL THEN 1 ELSE 0 END <> CASE WHEN t.[IsCurrent] = 1 THEN 1 ELSE 0 END
ORDER BY t.[ShopNo], scd_start;
GO

SELECT COUNT_BIG(*)
FROM (SELECT t.*,
        LEAD(CAST(t.[ValidFrom] AS datetime2(6))) OVER (PARTITION BY t.[ShopNo]
            ORDER BY t.[ValidFrom], CASE WHEN t.[ValidTo] IS NULL THEN 1 ELSE 0 END, t.[ValidTo], t.[ShopKey]) AS scd_next_start
    FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t) AS t
WHERE CAST(t.[ValidTo] AS datetime2(6)) < t.scd_next_start
    AND CASE WHEN CAST(t.[ValidTo] AS datetime2(6)) = t.scd_next_start THEN 0 ELSE 1 END = 1
    AND CASE WHEN CAST(t.[ValidTo] AS datetime2(6)) < CAST(t.[ValidFrom] AS datetime2(6)) THEN 0 ELSE 1 END = 1;
GO

SELECT COUNT_BIG(*)
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
WHERE t.[ShopKey] IS NULL;
GO

SELECT COUNT_BIG(*)
FROM (SELECT t.*,
        LEAD(CAST(t.[ValidFrom] AS datetime2(6))) OVER (PARTITION BY t.[ShopNo]
            ORDER BY t.[ValidFrom], CASE WHEN t.[ValidTo] IS NULL THEN 1 ELSE 0 END, t.[ValidTo], t.[ShopKey]) AS scd_next_start
    FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t) AS t
WHERE t.scd_next_start IS NOT NULL
    AND (t.[ValidTo] IS NULL OR CAST(t.[ValidTo] AS datetime2(6)) > t.scd_next_start);
GO

SELECT COUNT_BIG(*)
FROM (SELECT t.*,
        LAG(t.scd_label) OVER (PARTITION BY t.[ShopNo]
            ORDER BY t.[ValidFrom], CASE WHEN t.[ValidTo] IS NULL THEN 1 ELSE 0 END, t.[ValidTo], t.[ShopKey]) AS scd_prior_label,
        LAG(CAST(t.[ValidTo] AS datetime2(6))) OVER (PARTITION BY t.[ShopNo]
            ORDER BY t.[ValidFrom], CASE WHEN t.[ValidTo] IS NULL THEN 1 ELSE 0 END, t.[ValidTo], t.[ShopKey]) AS scd_prior_end
    FROM (SELECT t.*,
            DENSE_RANK() OVER (PARTITION BY t.[ShopNo] ORDER BY t.[City] COLLATE Latin1_General_BIN2) AS scd_label
        FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t) AS t) AS t
WHERE t.scd_label = t.scd_prior_label AND t.scd_prior_end = CAST(t.[ValidFrom] AS datetime2(6))
    AND CASE WHEN t.[City] IS NULL THEN 0 ELSE 1 END = 1;
GO

SELECT COUNT_BIG(*)
FROM (SELECT t.*,
        COUNT_BIG(CASE WHEN (t.[ValidTo] IS NULL OR t.[IsCurrent] = 1) THEN 1 END) OVER (PARTITION BY t.[ShopNo]) AS scd_claims
    FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t) AS t
WHERE (t.[ValidTo] IS NULL OR t.[IsCurrent] = 1) AND t.scd_claims > 1;
GO

SELECT COUNT_BIG(*)
FROM (SELECT t.*, COUNT(*) OVER (PARTITION BY t.[ShopKey]) AS scd_uses
    FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t) AS t
WHERE (t.[ShopKey] IS NOT NULL AND t.scd_uses > 1);
GO

/* EXEC scd.RepairDimension @Dimension = 'Shop', @Execute = 'Y' */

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

SELECT MAX(t.[ShopKey])
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t;
GO

SELECT MAX(LastKey)
FROM scd.Loads
WHERE DimensionId = 1;
GO

CREATE TABLE #scd_rekeyed (
    scd_new_key bigint NULL, [ShopNo] int NULL, [ValidFrom] datetime2(0) NULL, [ValidTo] datetime2(0) NULL, [ShopKey] int NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

INSERT INTO #scd_rekeyed
SELECT 3 + ROW_NUMBER() OVER (ORDER BY t.[ShopNo], t.[ValidFrom], t.[ValidTo]), t.[ShopNo], t.[ValidFrom], t.[ValidTo], t.[ShopKey]
FROM (SELECT t.[ShopNo], t.[ValidFrom], t.[ValidTo], t.[ShopKey],
        ROW_NUMBER() OVER (PARTITION BY t.[ShopKey] ORDER BY t.[ValidFrom], t.[ShopNo], t.[ValidTo]) AS scd_place,
        COUNT(*) OVER (PARTITION BY t.[ShopNo], t.[ValidFrom], t.[ValidTo], t.[ShopKey]) AS scd_twins
    FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t) AS t
WHERE (t.scd_place > 1 OR t.[ShopKey] IS NULL) AND t.scd_twins < 2;
GO

UPDATE t
SET [ShopKey] = r.scd_new_key
FROM [dbo].[DimShop] AS t
JOIN #scd_rekeyed AS r ON t.[ShopNo] = r.[ShopNo]
    AND t.[ValidFrom] = r.[ValidFrom]
        AND (t.[ValidTo] = r.[ValidTo] OR (t.[ValidTo] IS NULL AND r.[ValidTo] IS NULL))
        AND t.[ShopKey] = r.[ShopKey];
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
        s.k1 AS k1, CAST(NULL AS varchar(50)) AS a1_city, CAST(NULL AS varchar(50)) AS a2_name
    FROM (SELECT k1 AS k1, NULL AS a1_city, NULL AS a2_name, 0 AS scd_kind
        FROM (SELECT * FROM (
                SELECT t.[ShopNo] AS k1
                FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
                WHERE CAST(t.[ValidTo] AS datetime2(6)) < CAST(t.[ValidFrom] AS datetime2(6))
                UNION
                SELECT t.[ShopNo] AS k1
                FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
                WHERE CASE WHEN t.[ValidTo] IS NULL THEN 1 ELSE 0 END <> CASE WHEN t.[IsCurrent] = 1 THEN 1 ELSE 0 END
                UNION
                SELECT t.[ShopNo] AS k1
                FROM (SELECT t.*,
                        LEAD(CAST(t.[ValidFrom] AS datetime2(6))) OVER (PARTITION BY t.[ShopNo]
                            ORDER BY t.[ValidFrom], CASE WHEN t.[ValidTo] IS NULL THEN 1 ELSE 0 END, t.[ValidTo], t.[ShopKey]) AS scd_next_start
                    FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t) AS t
                WHERE t.scd_next_start IS NOT NULL
                    AND (t.[ValidTo] IS NULL OR CAST(t.[ValidTo] AS datetime2(6)) > t.scd_next_start)
                UNION
                SELECT t.[ShopNo] AS k1
                FROM (SELECT t.*,
                        COUNT_BIG(CASE WHEN (t.[ValidTo] IS NULL OR t.[IsCurrent] = 1) THEN 1 END) OVER (PARTITION BY t.[ShopNo]) AS scd_claims
                    FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t) AS t
                WHERE (t.[ValidTo] IS NULL OR t.[IsCurrent] = 1) AND t.scd_claims > 1) AS faulty
            WHERE faulty.k1 IS NOT NULL
            EXCEPT
            SELECT t.[ShopNo] AS k1
            FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
            WHERE t.[ShopKey] IS NULL
            EXCEPT
            SELECT t.[ShopNo] AS k1
            FROM (SELECT t.*, COUNT(*) OVER (PARTITION BY t.[ShopKey]) AS scd_uses
                FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t) AS t
            WHERE (t.[ShopKey] IS NOT NULL AND t.scd_uses > 1)) AS members) AS s) AS c;
GO

SELECT COUNT_BIG(*), MAX(scd_row - scd_member), MAX(scd_fault)
FROM #scd_rows;
GO

INSERT INTO #scd_rows (
    scd_row, scd_member, scd_part, scd_time, scd_end, scd_key, scd_flags, k1, a1_city, a2_name)
SELECT 1 + ROW_NUMBER() OVER (ORDER BY r.scd_member), r.scd_member, 1, CAST(t.[ValidFrom] AS datetime2(6)),
    CAST(t.[ValidTo] AS datetime2(6)), CAST(t.[ShopKey] AS bigint),
    CASE WHEN t.[ShopNo] IS NOT NULL THEN 1 ELSE 0 END + CASE WHEN t.[ValidTo] IS NULL THEN 2 ELSE 0 END
    + CASE WHEN t.[IsCurrent] = 1 THEN 4 ELSE 0 END,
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

CREATE TABLE #scd_rewrites (
    scd_end datetime2(6) NULL, scd_key bigint NULL, scd_member bigint NULL, scd_start datetime2(6) NULL,
    scd_moves_end bigint NULL, scd_type2 bigint NULL, scd_type1 bigint NULL) WITH (DISTRIBUTION = ROUND_ROBIN);
GO

INSERT INTO #scd_rewrites VALUES (NULL, 1, 1, NULL, 0, NULL, NULL);
GO

SELECT COUNT_BIG(*)
FROM (SELECT k1
    FROM #scd_rows WHERE scd_row IN (SELECT scd_member FROM #scd_rewrites)) AS r
JOIN (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t ON t.[ShopNo] = r.k1
JOIN [dbo].[DimShop] AS other ON other.[ShopKey] = t.[ShopKey]
WHERE CASE WHEN other.[ShopNo] = t.[ShopNo] THEN 0 ELSE 1 END = 1;
GO

INSERT INTO [scd].[JournalView_Shop] (
    scd_load, scd_image, scd_key, [shopno_2e95f265], [city_756bfb58], [name_7b5683c4],
    [validfrom_9941b1ff], [validto_e3e89db4], [iscurrent_004883e9])
SELECT 2, 1, t.[ShopKey], t.[ShopNo], t.[City], t.[Name], t.[ValidFrom], t.[ValidTo], t.[IsCurrent]
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
JOIN (SELECT TOP (1) scd_key FROM #scd_rewrites AS p GROUP BY scd_key ORDER BY scd_key) AS p ON p.scd_key = t.[ShopKey];
GO

UPDATE t
SET [ValidTo] = CASE WHEN p.scd_moves_end = 0 THEN t.[ValidTo] ELSE CAST(p.scd_end AS datetime2(0)) END,
    [IsCurrent] = CASE WHEN p.scd_end IS NULL THEN 1 ELSE 0 END
FROM [dbo].[DimShop] AS t
JOIN #scd_rewrites AS p ON p.scd_key = t.[ShopKey];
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
    [validfrom_9941b1ff], [validto_e3e89db4], [iscurrent_004883e9])
SELECT 2, 2, t.[ShopKey], t.[ShopNo], t.[City], t.[Name], t.[ValidFrom], t.[ValidTo], t.[IsCurrent]
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t
JOIN (SELECT TOP (1) scd_key FROM #scd_rewrites AS p GROUP BY scd_key ORDER BY scd_key) AS p ON p.scd_key = t.[ShopKey];
GO

INSERT INTO scd.LoadsView (
    DimensionId, LoadId, Kind, Revision, LoadTime, RanAt, LoginName, RunID, TaskID, NewMembers,
    NewVersions, ExpiredVersions, Type1Updates, MemberRows, CurrentRows, Changed, KeysAbove, LastKey,
    JournalLayout, Watermark, Backfilled, JournalExtras, MemoryLayout, FoundEmptied, AdoptedUntil,
    RejectedRows, Restates, FormatVersion, LastDurableKey, Milliseconds, Steps)
VALUES (1, 2, N'repair', 1, CAST('2026-06-01' AS datetime2(7)), CAST('2026-06-01' AS datetime2(7)),
    SUSER_SNAME(), @RunID, @TaskID, 0, 0, 0, 0, NULL, NULL, 1, NULL, NULL, N'0f83d8b6', NULL, NULL, NULL,
    N'----------------------------------------', 0, NULL, 0, 0, 2, NULL, @scd_milliseconds, @scd_steps);
GO

DROP TABLE #scd_rekeyed;
DROP TABLE #scd_rows;
DROP TABLE #scd_rewrites;
GO
