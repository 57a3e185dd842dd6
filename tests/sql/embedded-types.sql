-- The embedded warehouse holds and converts values as SQL Server does. This file runs on both, to keep it so.
CREATE TABLE dbo.T (Id int PRIMARY KEY, Price decimal(9,2), Big decimal(38,10), R real, Code char(3), Name nvarchar(5),
    D date, DT datetime, SDT smalldatetime, T2 datetime2(3), G uniqueidentifier, B binary(3), Flag bit);
GO
INSERT INTO dbo.T VALUES (1, 1.235, 1234567890123456789012345678.0123456789, 0.5, 'a', N'東京', '20260102',
    '2026-01-01 23:59:59.999', '2026-01-01 10:00:30', '2026-01-01 10:00:00.1236', '6f9619ff-8b86-d011-b42d-00c04fc964ff', 0x01, 5);
SELECT Price, CAST(Big AS varchar(40)) AS Big, R, Name, D, DT, SDT, T2, G, B, Flag FROM dbo.T;
--> Price|Big|R|Name|D|DT|SDT|T2|G|B|Flag
--> 1.24|1234567890123456789012345678.0123456789|0.5|東京|2026-01-02|2026-01-02 00:00:00|2026-01-01 10:01:00|2026-01-01 10:00:00.124|6f9619ff-8b86-d011-b42d-00c04fc964ff|0x010000|1
GO
SELECT COUNT(*) AS n FROM dbo.T WHERE D = '2026-1-2' AND Code = 'A' AND Price = '1.240' AND Price > 1 AND SDT < D AND Id = '1'
    AND Big <> 1234567890123456789012345678.0123456788 AND G = '6F9619FF-8B86-D011-B42D-00C04FC964FF';
--> n
--> 1
GO
SELECT 7 / 2 AS a, -7 % 3 AS b, 0.1 + 0.2 AS c, CAST(10 AS decimal(5,2)) / 4 AS d, CAST(-2.5 AS decimal(2,0)) AS e, CAST(2.9 AS int) AS f,
    '1' + 2 AS g, '1' + '2' AS h, ROUND(1.245, 2) AS i, FLOOR(-1.5) AS j, CEILING(1.2) AS k, ABS(-1.5) AS l;
--> a|b|c|d|e|f|g|h|i|j|k|l
--> 3|-1|0.3|2.5|-3|2|3|12|1.25|-2|2|1.5
GO
SELECT v FROM (VALUES (10.5), (9), (-10), (-9.99), (NULL)) AS t (v) ORDER BY v;
--> v
--> NULL
--> -10
--> -9.99
--> 9
--> 10.5
GO
SELECT SUM(v) AS total, AVG(n) AS mean, MAX(v) AS most FROM (VALUES (0.1, 1), (0.2, 2), (10.0, 2), (9.0, NULL)) AS t (v, n);
--> total|mean|most
--> 19.3|1|10
GO
SELECT CAST(N'abcdef' AS nvarchar(3)) AS a, TRY_CAST('x' AS int) AS b, TRY_CAST(300 AS tinyint) AS c, LEN(N'ab  ') AS d,
    CONCAT(1, NULL, 'x') AS e, CONCAT_WS('-', 'a', NULL, '') AS f, 'a' + NULL AS g, REPLACE('aXbx', 'x', '--') AS h,
    SUBSTRING('abcdef', 0, 3) AS i, RIGHT(N'añb', 2) AS j, UPPER(N'ñ') AS k, CHARINDEX('B', 'abab', 3) AS l, ISNULL(NULLIF('a', 'A'), 'z') AS m;
--> a|b|c|d|e|f|g|h|i|j|k|l|m
--> abc|NULL|NULL|2|1x|a-|NULL|a--b--|ab|ñb|Ñ|4|z
GO
SELECT DATEADD(month, 1, CAST('2024-01-31' AS date)) AS a, DATEDIFF(day, '2026-01-01 23:00', '2026-01-02 01:00') AS b,
    DATEDIFF(year, '2025-12-31', '2026-01-01') AS c, DATEPART(iso_week, CAST('2027-01-01' AS date)) AS d,
    DATENAME(weekday, CAST('2024-02-29' AS date)) AS e, CONVERT(varchar(10), CAST('2026-03-04' AS date), 112) AS f,
    DATEPART(tzoffset, CAST('2026-01-01 10:00 -05:30' AS datetimeoffset)) AS g,
    SWITCHOFFSET(CAST('2026-01-01 01:00 +02:00' AS datetimeoffset(0)), '+00:00') AS h, DATEFROMPARTS(2026, 2, 3) AS i;
--> a|b|c|d|e|f|g|h|i
--> 2024-02-29|1|1|53|Thursday|20260304|-330|2025-12-31 23:00:00+00:00|2026-02-03
GO
SELECT COUNT(*) AS n WHERE CAST('2026-01-01 12:00 +02:00' AS datetimeoffset) = CAST('2026-01-01 10:00 +00:00' AS datetimeoffset)
    AND 'a' COLLATE Latin1_General_BIN2 <> 'A' AND 'Abc' LIKE '[a-c]_C' AND 'a%' LIKE 'a!%' ESCAPE '!' AND 'ab' NOT LIKE 'a';
--> n
--> 1
GO
INSERT INTO dbo.T (Id, Name) VALUES (2, N'longer');
--! truncated|too long
GO
UPDATE dbo.T SET Price = 10000000;
--! overflow
GO
SELECT 2147483647 + Id FROM dbo.T;
--! overflow|out of range
GO
SELECT 1 / (Id - 1) FROM dbo.T;
--! by zero
GO
INSERT INTO dbo.T (Id) VALUES (NULL);
--! NULL
GO
UPDATE dbo.T SET D = '2026-02-30';
--! 2026-02-30|convert
