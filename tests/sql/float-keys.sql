--@ needs embedded
-- Like SQL Server, and unlike Babelfish, this warehouse's CAST writes a float with six digits, money with two
-- decimals and a datetime without its seconds.
CREATE TABLE dbo.Sheet (Code float, Rate money, Seen datetime);
CREATE TABLE dbo.Coded (SK int, Code varchar(30), Rate varchar(30), Seen nvarchar(30));
INSERT INTO dbo.Sheet VALUES (12, 1.5, '2026-01-05 10:00'), (1234567, 1.2345, '2026-01-05 10:00:58.940'),
    (1234.5678, NULL, NULL), (1e0 / 3, NULL, NULL), (4700000000100, NULL, NULL), (1e6, NULL, NULL);
GO
EXEC scd.DefineDimension 'Coded', 'Coded', 'Sheet', 'SK', 'Code', @Type1 = 'Rate, Seen';
EXEC scd.LoadCoded @Output = 'NONE';
EXEC scd.LoadCoded;
SELECT Code, Rate, Seen FROM dbo.Coded ORDER BY CAST(Code AS float);
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 0|0|0|0|6|6
--> Code|Rate|Seen
--> 3.3333333333333331e-001|NULL|NULL
--> 12|1.50|Jan  5 2026 10:00AM
--> 1234.5678|NULL|NULL
--> 1e+006|NULL|NULL
--> 1234567|1.2345|2026-01-05 10:00:58.940
--> 4700000000100|NULL|NULL
