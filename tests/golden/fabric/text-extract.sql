/* EXEC scd.LoadShop @AsOf = '2026-01-02' */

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

SELECT OBJECT_ID(N'[dbo].[Stage]', 'U');
GO

SELECT f.scd_shape, COUNT_BIG(*), MIN(f.scd_time), MAX(f.scd_time), MIN(f.scd_start), MAX(f.scd_start)
FROM (SELECT CASE WHEN (CASE WHEN ((s.a2_opened LIKE '[0-9][-/.: ][0-9]%' OR s.a2_opened LIKE '[0-9][0-9][-/.: ][0-9]%')
                    OR s.a2_opened NOT LIKE '%[0-9]%') THEN NULL ELSE TRY_CAST(s.a2_opened AS date) END IS NULL
                AND s.a2_opened IS NOT NULL) THEN -2
            WHEN (s.a1_rent LIKE '%,%'
                OR (s.a1_rent NOT LIKE '%[0-9]%' OR (TRY_CAST(s.a1_rent AS decimal(9,2)) IS NULL AND s.a1_rent IS NOT NULL))) THEN -2
            WHEN ((s.k1 LIKE '%,%'
                    OR ((s.k1 LIKE '%.%[1-9]%' OR s.k1 LIKE '%[0-9][Ee]-%')
                        OR (s.k1 NOT LIKE '%[0-9]%'
                            OR (CASE WHEN s.k1 LIKE '%.%' THEN TRY_CAST(TRY_CAST(s.k1 AS decimal(38,0)) AS int)
                                    ELSE TRY_CAST(s.k1 AS int) END IS NULL
                                AND s.k1 IS NOT NULL))))
                OR CAST(CASE WHEN s.k1 LIKE '%.%' THEN TRY_CAST(TRY_CAST(s.k1 AS decimal(38,0)) AS int)
                    ELSE TRY_CAST(s.k1 AS int) END AS nvarchar(40)) <> s.k1) THEN -2
            WHEN s.k1 IS NULL THEN -2 ELSE 0 END AS scd_shape,
        s.scd_kind AS scd_kind, CAST(NULL AS datetime2(6)) AS scd_time,
        CASE WHEN s.k1 LIKE '%.%' THEN TRY_CAST(TRY_CAST(s.k1 AS decimal(38,0)) AS int)
            ELSE TRY_CAST(s.k1 AS int) END AS k1,
        TRY_CAST(s.a1_rent AS decimal(9,2)) AS a1_rent,
        CASE WHEN ((s.a2_opened LIKE '[0-9][-/.: ][0-9]%' OR s.a2_opened LIKE '[0-9][0-9][-/.: ][0-9]%')
            OR s.a2_opened NOT LIKE '%[0-9]%') THEN NULL ELSE TRY_CAST(s.a2_opened AS date) END AS a2_opened,
        CAST(NULL AS bigint) AS scd_key, CAST(NULL AS datetime2(6)) AS scd_start
    FROM (SELECT CASE WHEN CAST([ShopNo] AS nvarchar(12)) COLLATE Latin1_General_BIN2 LIKE N'[!-~]%'
                AND CAST([ShopNo] AS nvarchar(12)) COLLATE Latin1_General_BIN2 LIKE N'%[!-~]'
                THEN CAST([ShopNo] AS nvarchar(12)) COLLATE Latin1_General_BIN2
                ELSE NULLIF(LTRIM(RTRIM(REPLACE(REPLACE(REPLACE(REPLACE(
                    CAST([ShopNo] AS nvarchar(12)) COLLATE Latin1_General_BIN2,
                    NCHAR(9), N' '), NCHAR(10), N' '), NCHAR(13), N' '), NCHAR(160), N' '))), N'') END AS k1,
            CASE WHEN CAST([Rent] AS nvarchar(22)) COLLATE Latin1_General_BIN2 LIKE N'[!-~]%'
                AND CAST([Rent] AS nvarchar(22)) COLLATE Latin1_General_BIN2 LIKE N'%[!-~]'
                THEN CAST([Rent] AS nvarchar(22)) COLLATE Latin1_General_BIN2
                ELSE NULLIF(LTRIM(RTRIM(REPLACE(REPLACE(REPLACE(REPLACE(
                    CAST([Rent] AS nvarchar(22)) COLLATE Latin1_General_BIN2,
                    NCHAR(9), N' '), NCHAR(10), N' '), NCHAR(13), N' '), NCHAR(160), N' '))), N'') END AS a1_rent,
            NULLIF(LTRIM(RTRIM(REPLACE(REPLACE(REPLACE(REPLACE(
                CAST(CASE WHEN LTRIM([Opened]) COLLATE Latin1_General_BIN2 LIKE '[0-9][0-9][0-9]%' THEN LTRIM([Opened])
                    WHEN LTRIM([Opened]) COLLATE Latin1_General_BIN2 LIKE '[0-9][0-9][-/.][0-9][0-9][-/.][0-9][0-9][0-9][0-9]%'
                        THEN SUBSTRING(LTRIM([Opened]), 7, 4) + '-' + SUBSTRING(LTRIM([Opened]), 4, 2) + '-' + SUBSTRING(LTRIM([Opened]), 1, 2)
                            + SUBSTRING(LTRIM([Opened]), 11, 64)
                    WHEN LTRIM([Opened]) COLLATE Latin1_General_BIN2 LIKE '[0-9][0-9][-/.][0-9][-/.][0-9][0-9][0-9][0-9]%'
                        THEN SUBSTRING(LTRIM([Opened]), 6, 4) + '-' + SUBSTRING(LTRIM([Opened]), 4, 1) + '-' + SUBSTRING(LTRIM([Opened]), 1, 2)
                            + SUBSTRING(LTRIM([Opened]), 10, 64)
                    WHEN LTRIM([Opened]) COLLATE Latin1_General_BIN2 LIKE '[0-9][-/.][0-9][0-9][-/.][0-9][0-9][0-9][0-9]%'
                        THEN SUBSTRING(LTRIM([Opened]), 6, 4) + '-' + SUBSTRING(LTRIM([Opened]), 3, 2) + '-' + SUBSTRING(LTRIM([Opened]), 1, 1)
                            + SUBSTRING(LTRIM([Opened]), 10, 64)
                    WHEN LTRIM([Opened]) COLLATE Latin1_General_BIN2 LIKE '[0-9][-/.][0-9][-/.][0-9][0-9][0-9][0-9]%'
                        THEN SUBSTRING(LTRIM([Opened]), 5, 4) + '-' + SUBSTRING(LTRIM([Opened]), 3, 1) + '-' + SUBSTRING(LTRIM([Opened]), 1, 1)
                            + SUBSTRING(LTRIM([Opened]), 9, 64)
                    WHEN LTRIM([Opened]) COLLATE Latin1_General_BIN2 LIKE '[0-9][0-9][-/.][0-9][0-9][-/.][0-9][0-9]%'
                        THEN CASE WHEN SUBSTRING(LTRIM([Opened]), 7, 2) < '50' THEN '20' ELSE '19' END + SUBSTRING(LTRIM([Opened]), 7, 2) + '-' + SUBSTRING(LTRIM([Opened]), 4, 2) + '-' + SUBSTRING(LTRIM([Opened]), 1, 2)
                            + SUBSTRING(LTRIM([Opened]), 9, 64)
                    WHEN LTRIM([Opened]) COLLATE Latin1_General_BIN2 LIKE '[0-9][0-9][-/.][0-9][-/.][0-9][0-9]%'
                        THEN CASE WHEN SUBSTRING(LTRIM([Opened]), 6, 2) < '50' THEN '20' ELSE '19' END + SUBSTRING(LTRIM([Opened]), 6, 2) + '-' + SUBSTRING(LTRIM([Opened]), 4, 1) + '-' + SUBSTRING(LTRIM([Opened]), 1, 2)
                            + SUBSTRING(LTRIM([Opened]), 8, 64)
                    WHEN LTRIM([Opened]) COLLATE Latin1_General_BIN2 LIKE '[0-9][-/.][0-9][0-9][-/.][0-9][0-9]%'
                        THEN CASE WHEN SUBSTRING(LTRIM([Opened]), 6, 2) < '50' THEN '20' ELSE '19' END + SUBSTRING(LTRIM([Opened]), 6, 2) + '-' + SUBSTRING(LTRIM([Opened]), 3, 2) + '-' + SUBSTRING(LTRIM([Opened]), 1, 1)
                            + SUBSTRING(LTRIM([Opened]), 8, 64)
                    WHEN LTRIM([Opened]) COLLATE Latin1_General_BIN2 LIKE '[0-9][-/.][0-9][-/.][0-9][0-9]%'
                        THEN CASE WHEN SUBSTRING(LTRIM([Opened]), 5, 2) < '50' THEN '20' ELSE '19' END + SUBSTRING(LTRIM([Opened]), 5, 2) + '-' + SUBSTRING(LTRIM([Opened]), 3, 1) + '-' + SUBSTRING(LTRIM([Opened]), 1, 1)
                            + SUBSTRING(LTRIM([Opened]), 7, 64)
                    ELSE LTRIM([Opened]) END AS nvarchar(22)) COLLATE Latin1_General_BIN2,
                NCHAR(9), N' '), NCHAR(10), N' '), NCHAR(13), N' '), NCHAR(160), N' '))), N'') AS a2_opened,
            0 AS scd_kind
        FROM [dbo].[Stage]) AS s) AS f
GROUP BY f.scd_shape;
GO

SELECT COUNT_BIG(DISTINCT CASE WHEN s.k1 LIKE '%.%' THEN TRY_CAST(TRY_CAST(s.k1 AS decimal(38,0)) AS int)
    ELSE TRY_CAST(s.k1 AS int) END)
FROM (SELECT CASE WHEN CAST([ShopNo] AS nvarchar(12)) COLLATE Latin1_General_BIN2 LIKE N'[!-~]%'
            AND CAST([ShopNo] AS nvarchar(12)) COLLATE Latin1_General_BIN2 LIKE N'%[!-~]'
            THEN CAST([ShopNo] AS nvarchar(12)) COLLATE Latin1_General_BIN2
            ELSE NULLIF(LTRIM(RTRIM(REPLACE(REPLACE(REPLACE(REPLACE(
                CAST([ShopNo] AS nvarchar(12)) COLLATE Latin1_General_BIN2,
                NCHAR(9), N' '), NCHAR(10), N' '), NCHAR(13), N' '), NCHAR(160), N' '))), N'') END AS k1,
        CASE WHEN CAST([Rent] AS nvarchar(22)) COLLATE Latin1_General_BIN2 LIKE N'[!-~]%'
            AND CAST([Rent] AS nvarchar(22)) COLLATE Latin1_General_BIN2 LIKE N'%[!-~]'
            THEN CAST([Rent] AS nvarchar(22)) COLLATE Latin1_General_BIN2
            ELSE NULLIF(LTRIM(RTRIM(REPLACE(REPLACE(REPLACE(REPLACE(
                CAST([Rent] AS nvarchar(22)) COLLATE Latin1_General_BIN2,
                NCHAR(9), N' '), NCHAR(10), N' '), NCHAR(13), N' '), NCHAR(160), N' '))), N'') END AS a1_rent,
        NULLIF(LTRIM(RTRIM(REPLACE(REPLACE(REPLACE(REPLACE(
            CAST(CASE WHEN LTRIM([Opened]) COLLATE Latin1_General_BIN2 LIKE '[0-9][0-9][0-9]%' THEN LTRIM([Opened])
                WHEN LTRIM([Opened]) COLLATE Latin1_General_BIN2 LIKE '[0-9][0-9][-/.][0-9][0-9][-/.][0-9][0-9][0-9][0-9]%'
                    THEN SUBSTRING(LTRIM([Opened]), 7, 4) + '-' + SUBSTRING(LTRIM([Opened]), 4, 2) + '-' + SUBSTRING(LTRIM([Opened]), 1, 2)
                        + SUBSTRING(LTRIM([Opened]), 11, 64)
                WHEN LTRIM([Opened]) COLLATE Latin1_General_BIN2 LIKE '[0-9][0-9][-/.][0-9][-/.][0-9][0-9][0-9][0-9]%'
                    THEN SUBSTRING(LTRIM([Opened]), 6, 4) + '-' + SUBSTRING(LTRIM([Opened]), 4, 1) + '-' + SUBSTRING(LTRIM([Opened]), 1, 2)
                        + SUBSTRING(LTRIM([Opened]), 10, 64)
                WHEN LTRIM([Opened]) COLLATE Latin1_General_BIN2 LIKE '[0-9][-/.][0-9][0-9][-/.][0-9][0-9][0-9][0-9]%'
                    THEN SUBSTRING(LTRIM([Opened]), 6, 4) + '-' + SUBSTRING(LTRIM([Opened]), 3, 2) + '-' + SUBSTRING(LTRIM([Opened]), 1, 1)
                        + SUBSTRING(LTRIM([Opened]), 10, 64)
                WHEN LTRIM([Opened]) COLLATE Latin1_General_BIN2 LIKE '[0-9][-/.][0-9][-/.][0-9][0-9][0-9][0-9]%'
                    THEN SUBSTRING(LTRIM([Opened]), 5, 4) + '-' + SUBSTRING(LTRIM([Opened]), 3, 1) + '-' + SUBSTRING(LTRIM([Opened]), 1, 1)
                        + SUBSTRING(LTRIM([Opened]), 9, 64)
                WHEN LTRIM([Opened]) COLLATE Latin1_General_BIN2 LIKE '[0-9][0-9][-/.][0-9][0-9][-/.][0-9][0-9]%'
                    THEN CASE WHEN SUBSTRING(LTRIM([Opened]), 7, 2) < '50' THEN '20' ELSE '19' END + SUBSTRING(LTRIM([Opened]), 7, 2) + '-' + SUBSTRING(LTRIM([Opened]), 4, 2) + '-' + SUBSTRING(LTRIM([Opened]), 1, 2)
                        + SUBSTRING(LTRIM([Opened]), 9, 64)
                WHEN LTRIM([Opened]) COLLATE Latin1_General_BIN2 LIKE '[0-9][0-9][-/.][0-9][-/.][0-9][0-9]%'
                    THEN CASE WHEN SUBSTRING(LTRIM([Opened]), 6, 2) < '50' THEN '20' ELSE '19' END + SUBSTRING(LTRIM([Opened]), 6, 2) + '-' + SUBSTRING(LTRIM([Opened]), 4, 1) + '-' + SUBSTRING(LTRIM([Opened]), 1, 2)
                        + SUBSTRING(LTRIM([Opened]), 8, 64)
                WHEN LTRIM([Opened]) COLLATE Latin1_General_BIN2 LIKE '[0-9][-/.][0-9][0-9][-/.][0-9][0-9]%'
                    THEN CASE WHEN SUBSTRING(LTRIM([Opened]), 6, 2) < '50' THEN '20' ELSE '19' END + SUBSTRING(LTRIM([Opened]), 6, 2) + '-' + SUBSTRING(LTRIM([Opened]), 3, 2) + '-' + SUBSTRING(LTRIM([Opened]), 1, 1)
                        + SUBSTRING(LTRIM([Opened]), 8, 64)
                WHEN LTRIM([Opened]) COLLATE Latin1_General_BIN2 LIKE '[0-9][-/.][0-9][-/.][0-9][0-9]%'
                    THEN CASE WHEN SUBSTRING(LTRIM([Opened]), 5, 2) < '50' THEN '20' ELSE '19' END + SUBSTRING(LTRIM([Opened]), 5, 2) + '-' + SUBSTRING(LTRIM([Opened]), 3, 1) + '-' + SUBSTRING(LTRIM([Opened]), 1, 1)
                        + SUBSTRING(LTRIM([Opened]), 7, 64)
                ELSE LTRIM([Opened]) END AS nvarchar(22)) COLLATE Latin1_General_BIN2,
            NCHAR(9), N' '), NCHAR(10), N' '), NCHAR(13), N' '), NCHAR(160), N' '))), N'') AS a2_opened,
        0 AS scd_kind
    FROM [dbo].[Stage]) AS s;
GO

SELECT COUNT_BIG(*), COUNT_BIG(CASE WHEN 1 = 1 THEN 1 END)
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t;
GO

SELECT MAX([ShopKey])
FROM [dbo].[DimShop]
WHERE [ShopKey] <> -1;
GO

SELECT MAX(LastKey)
FROM scd.Loads
WHERE DimensionId = 1 AND UndoneAt IS NOT NULL;
GO

INSERT INTO [dbo].[DimShop] (
    [ShopKey], [ShopNo], [Rent], [Opened])
SELECT 0 + n.scd_order, n.[ShopNo], n.[Rent], n.[Opened]
FROM (SELECT p.scd_order, p.scd_key, p.k1 AS [ShopNo], p.a1_rent AS [Rent], p.a2_opened AS [Opened]
    FROM (SELECT f.scd_key, ROW_NUMBER() OVER (ORDER BY f.k1) AS scd_order, f.k1, f.a1_rent, f.a2_opened,
            CAST(NULL AS datetime2(6)) AS scd_end, CAST('0001-01-01' AS datetime2(7)) AS scd_start
        FROM (SELECT 0 AS scd_shape, s.scd_kind AS scd_kind, CAST(NULL AS datetime2(6)) AS scd_time,
                CASE WHEN s.k1 LIKE '%.%' THEN TRY_CAST(TRY_CAST(s.k1 AS decimal(38,0)) AS int)
                    ELSE TRY_CAST(s.k1 AS int) END AS k1,
                TRY_CAST(s.a1_rent AS decimal(9,2)) AS a1_rent,
                CASE WHEN ((s.a2_opened LIKE '[0-9][-/.: ][0-9]%' OR s.a2_opened LIKE '[0-9][0-9][-/.: ][0-9]%')
                    OR s.a2_opened NOT LIKE '%[0-9]%') THEN NULL ELSE TRY_CAST(s.a2_opened AS date) END AS a2_opened,
                CAST(NULL AS bigint) AS scd_key, CAST(NULL AS datetime2(6)) AS scd_start
            FROM (SELECT TOP (9223372036854775807) s.*
                FROM (SELECT CASE WHEN CAST([ShopNo] AS nvarchar(12)) COLLATE Latin1_General_BIN2 LIKE N'[!-~]%'
                            AND CAST([ShopNo] AS nvarchar(12)) COLLATE Latin1_General_BIN2 LIKE N'%[!-~]'
                            THEN CAST([ShopNo] AS nvarchar(12)) COLLATE Latin1_General_BIN2
                            ELSE NULLIF(LTRIM(RTRIM(REPLACE(REPLACE(REPLACE(REPLACE(
                                CAST([ShopNo] AS nvarchar(12)) COLLATE Latin1_General_BIN2,
                                NCHAR(9), N' '), NCHAR(10), N' '), NCHAR(13), N' '), NCHAR(160), N' '))), N'') END AS k1,
                        CASE WHEN CAST([Rent] AS nvarchar(22)) COLLATE Latin1_General_BIN2 LIKE N'[!-~]%'
                            AND CAST([Rent] AS nvarchar(22)) COLLATE Latin1_General_BIN2 LIKE N'%[!-~]'
                            THEN CAST([Rent] AS nvarchar(22)) COLLATE Latin1_General_BIN2
                            ELSE NULLIF(LTRIM(RTRIM(REPLACE(REPLACE(REPLACE(REPLACE(
                                CAST([Rent] AS nvarchar(22)) COLLATE Latin1_General_BIN2,
                                NCHAR(9), N' '), NCHAR(10), N' '), NCHAR(13), N' '), NCHAR(160), N' '))), N'') END AS a1_rent,
                        NULLIF(LTRIM(RTRIM(REPLACE(REPLACE(REPLACE(REPLACE(
                            CAST(CASE WHEN LTRIM([Opened]) COLLATE Latin1_General_BIN2 LIKE '[0-9][0-9][0-9]%' THEN LTRIM([Opened])
                                WHEN LTRIM([Opened]) COLLATE Latin1_General_BIN2 LIKE '[0-9][0-9][-/.][0-9][0-9][-/.][0-9][0-9][0-9][0-9]%'
                                    THEN SUBSTRING(LTRIM([Opened]), 7, 4) + '-' + SUBSTRING(LTRIM([Opened]), 4, 2) + '-' + SUBSTRING(LTRIM([Opened]), 1, 2)
                                        + SUBSTRING(LTRIM([Opened]), 11, 64)
                                WHEN LTRIM([Opened]) COLLATE Latin1_General_BIN2 LIKE '[0-9][0-9][-/.][0-9][-/.][0-9][0-9][0-9][0-9]%'
                                    THEN SUBSTRING(LTRIM([Opened]), 6, 4) + '-' + SUBSTRING(LTRIM([Opened]), 4, 1) + '-' + SUBSTRING(LTRIM([Opened]), 1, 2)
                                        + SUBSTRING(LTRIM([Opened]), 10, 64)
                                WHEN LTRIM([Opened]) COLLATE Latin1_General_BIN2 LIKE '[0-9][-/.][0-9][0-9][-/.][0-9][0-9][0-9][0-9]%'
                                    THEN SUBSTRING(LTRIM([Opened]), 6, 4) + '-' + SUBSTRING(LTRIM([Opened]), 3, 2) + '-' + SUBSTRING(LTRIM([Opened]), 1, 1)
                                        + SUBSTRING(LTRIM([Opened]), 10, 64)
                                WHEN LTRIM([Opened]) COLLATE Latin1_General_BIN2 LIKE '[0-9][-/.][0-9][-/.][0-9][0-9][0-9][0-9]%'
                                    THEN SUBSTRING(LTRIM([Opened]), 5, 4) + '-' + SUBSTRING(LTRIM([Opened]), 3, 1) + '-' + SUBSTRING(LTRIM([Opened]), 1, 1)
                                        + SUBSTRING(LTRIM([Opened]), 9, 64)
                                WHEN LTRIM([Opened]) COLLATE Latin1_General_BIN2 LIKE '[0-9][0-9][-/.][0-9][0-9][-/.][0-9][0-9]%'
                                    THEN CASE WHEN SUBSTRING(LTRIM([Opened]), 7, 2) < '50' THEN '20' ELSE '19' END + SUBSTRING(LTRIM([Opened]), 7, 2) + '-' + SUBSTRING(LTRIM([Opened]), 4, 2) + '-' + SUBSTRING(LTRIM([Opened]), 1, 2)
                                        + SUBSTRING(LTRIM([Opened]), 9, 64)
                                WHEN LTRIM([Opened]) COLLATE Latin1_General_BIN2 LIKE '[0-9][0-9][-/.][0-9][-/.][0-9][0-9]%'
                                    THEN CASE WHEN SUBSTRING(LTRIM([Opened]), 6, 2) < '50' THEN '20' ELSE '19' END + SUBSTRING(LTRIM([Opened]), 6, 2) + '-' + SUBSTRING(LTRIM([Opened]), 4, 1) + '-' + SUBSTRING(LTRIM([Opened]), 1, 2)
                                        + SUBSTRING(LTRIM([Opened]), 8, 64)
                                WHEN LTRIM([Opened]) COLLATE Latin1_General_BIN2 LIKE '[0-9][-/.][0-9][0-9][-/.][0-9][0-9]%'
                                    THEN CASE WHEN SUBSTRING(LTRIM([Opened]), 6, 2) < '50' THEN '20' ELSE '19' END + SUBSTRING(LTRIM([Opened]), 6, 2) + '-' + SUBSTRING(LTRIM([Opened]), 3, 2) + '-' + SUBSTRING(LTRIM([Opened]), 1, 1)
                                        + SUBSTRING(LTRIM([Opened]), 8, 64)
                                WHEN LTRIM([Opened]) COLLATE Latin1_General_BIN2 LIKE '[0-9][-/.][0-9][-/.][0-9][0-9]%'
                                    THEN CASE WHEN SUBSTRING(LTRIM([Opened]), 5, 2) < '50' THEN '20' ELSE '19' END + SUBSTRING(LTRIM([Opened]), 5, 2) + '-' + SUBSTRING(LTRIM([Opened]), 3, 1) + '-' + SUBSTRING(LTRIM([Opened]), 1, 1)
                                        + SUBSTRING(LTRIM([Opened]), 7, 64)
                                ELSE LTRIM([Opened]) END AS nvarchar(22)) COLLATE Latin1_General_BIN2,
                            NCHAR(9), N' '), NCHAR(10), N' '), NCHAR(13), N' '), NCHAR(160), N' '))), N'') AS a2_opened,
                        0 AS scd_kind
                    FROM [dbo].[Stage]) AS s) AS s
            WHERE CASE WHEN s.k1 IS NULL THEN 0 ELSE 1 END = 1
                AND CASE WHEN ((s.k1 LIKE '%,%'
                        OR ((s.k1 LIKE '%.%[1-9]%' OR s.k1 LIKE '%[0-9][Ee]-%')
                            OR (s.k1 NOT LIKE '%[0-9]%'
                                OR (CASE WHEN s.k1 LIKE '%.%' THEN TRY_CAST(TRY_CAST(s.k1 AS decimal(38,0)) AS int)
                                        ELSE TRY_CAST(s.k1 AS int) END IS NULL
                                    AND s.k1 IS NOT NULL))))
                    OR CAST(CASE WHEN s.k1 LIKE '%.%' THEN TRY_CAST(TRY_CAST(s.k1 AS decimal(38,0)) AS int)
                        ELSE TRY_CAST(s.k1 AS int) END AS nvarchar(40)) <> s.k1) THEN 0 ELSE 1 END = 1
                AND CASE WHEN (s.a1_rent LIKE '%,%'
                    OR (s.a1_rent NOT LIKE '%[0-9]%' OR (TRY_CAST(s.a1_rent AS decimal(9,2)) IS NULL AND s.a1_rent IS NOT NULL))) THEN 0 ELSE 1 END = 1
                AND CASE WHEN (CASE WHEN ((s.a2_opened LIKE '[0-9][-/.: ][0-9]%' OR s.a2_opened LIKE '[0-9][0-9][-/.: ][0-9]%')
                        OR s.a2_opened NOT LIKE '%[0-9]%') THEN NULL ELSE TRY_CAST(s.a2_opened AS date) END IS NULL
                    AND s.a2_opened IS NOT NULL) THEN 0 ELSE 1 END = 1) AS f) AS p) AS n
ORDER BY n.[ShopNo];
GO

SELECT COUNT_BIG(*), MIN([ShopKey]), MAX([ShopKey])
FROM [dbo].[DimShop]
WHERE [ShopKey] <> -1 AND [ShopKey] > 0;
GO

SELECT COUNT_BIG(DISTINCT t.[ShopNo])
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t;
GO

SELECT TOP (10) LoadId, Kind, Revision, LoadTime, MemberRows, CurrentRows, KeysAbove, LastKey, JournalLayout,
    Watermark, NewMembers, NewVersions, ExpiredVersions, Type1Updates, Changed
FROM scd.Loads
WHERE DimensionId = 1
    AND UndoneAt IS NULL AND Kind NOT IN ('erase', 'rename', 'merge') AND JournalLayout IS NOT NULL
ORDER BY LoadId DESC;
GO

INSERT INTO [scd].[JournalView_Shop] (
    scd_load, scd_image, scd_key, [shopno_2e95f265], [rent_2ae25743], [opened_fab82e94])
SELECT 1, 2, t.[ShopKey], t.[ShopNo], t.[Rent], t.[Opened]
FROM (SELECT * FROM [dbo].[DimShop] AS d WHERE d.[ShopKey] <> -1) AS t;
GO

INSERT INTO scd.LoadsView (
    DimensionId, LoadId, Kind, Revision, LoadTime, RanAt, LoginName, RunID, TaskID, NewMembers,
    NewVersions, ExpiredVersions, Type1Updates, MemberRows, CurrentRows, Changed, KeysAbove, LastKey,
    JournalLayout, Watermark, Backfilled, JournalExtras, MemoryLayout, FoundEmptied, AdoptedUntil,
    RejectedRows, Restates, FormatVersion, LastDurableKey, Milliseconds, Steps)
VALUES (1, 1, N'load', 1, CAST('2026-01-02' AS datetime2(7)), CAST('2026-06-01' AS datetime2(7)),
    SUSER_SNAME(), @RunID, @TaskID, 1, 0, 0, 0, 1, 1, 1, 0, 1, N'1ea5a620', NULL, NULL, NULL,
    N'----------------------------------------', 0, NULL, 0, 0, 2, NULL, @scd_milliseconds, @scd_steps);
GO
