-- Composite, long and bigint keys. New rows get surrogate keys in the order of the business key.
CREATE TABLE dbo.Src (Region varchar(5), Account bigint, Opened date, Url nvarchar(2000), Tier int);
CREATE TABLE dbo.Dim (SK bigint IDENTITY(5000000000, 10) PRIMARY KEY, Region varchar(5) NOT NULL, Account bigint NOT NULL,
    Opened date NOT NULL, Url nvarchar(2000) NOT NULL, Tier int, ValidFrom date NOT NULL, ValidTo date);
GO
EXEC scd.DefineDimension 'Account', 'Dim', 'Src', 'SK', 'Region, Account, Opened, Url', @Type2 = 'Tier',
    @ValidFrom = 'ValidFrom', @ValidTo = 'ValidTo', @FirstValidFrom = '1900-01-01', @Deletes = 'CLOSE';
GO
INSERT INTO dbo.Src VALUES
    ('west', 9223372036854775807, '2020-01-01', REPLICATE(N'a', 1999) + N'1', 1),
    ('west', 9223372036854775807, '2020-01-01', REPLICATE(N'a', 1999) + N'2', 2),
    ('west', 9223372036854775806, '2020-01-01', N'', 3),
    ('East', -9223372036854775807, '0001-01-01', N'', 4),
    ('East', -9223372036854775807, '9999-12-31', N'', 5);
EXEC scd.LoadAccount @AsOf = '2026-01-01', @Output = 'NONE';
UPDATE dbo.Src SET Tier = 20 WHERE Tier = 2;
DELETE FROM dbo.Src WHERE Tier = 5;
GO
EXEC scd.LoadAccount @AsOf = '2026-01-02';
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 0|1|2|0|6|4
GO
SELECT SK, Tier, ValidTo FROM dbo.Dim ORDER BY SK;
--> SK|Tier|ValidTo
--> 5000000000|4|NULL
--> 5000000010|5|2026-01-02
--> 5000000020|3|NULL
--> 5000000030|1|NULL
--> 5000000040|2|2026-01-02
--> 5000000050|20|NULL
GO
EXEC scd.ShowHistory 'Account', 'east, -9223372036854775807, 31 Dec 9999, ''''';
--> surrogate_key|valid_from|valid_to|state|changes|load_id
--> 5000000010|1900-01-01 00:00:00|2026-01-02 00:00:00|closed|*|1
GO
-- A key that would fit only if cut is refused, also when the cut key exists.
CREATE TABLE dbo.Codes (Code nvarchar(20), Id varchar(20), Name nvarchar(10));
CREATE TABLE dbo.DimCode (SK int, Code varchar(3), Id int, Name nvarchar(10));
GO
EXEC scd.DefineDimension 'Code', 'DimCode', 'Codes', 'SK', 'Code, Id', @Type1 = 'Name';
INSERT INTO dbo.Codes VALUES (N'abc', ' 7', N'first');
EXEC scd.LoadCode @Output = 'NONE';
INSERT INTO dbo.Codes VALUES (N'abcd', '7', N'first');
GO
EXEC scd.LoadCode;
--! Code is varchar\(3\).*too long.*'abcd'
GO
UPDATE dbo.Codes SET Code = N'x', Id = 'seven' WHERE Id = '7';
GO
EXEC scd.LoadCode;
--! Id is int.*does not convert.*'seven'
GO
-- Without dates there is no history: the one row is overwritten.
DELETE FROM dbo.Codes;
INSERT INTO dbo.Codes VALUES (N'ABC ', '7', N'second'), (N'b', '1', NULL);
EXEC scd.LoadCode;
SELECT SK, Code, Id, Name FROM dbo.DimCode ORDER BY SK;
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 1|0|0|1|2|2
--> SK|Code|Id|Name
--> 1|abc|7|second
--> 2|b|1|NULL
GO
-- Sources and facts may be the caller's temporary tables.
CREATE TABLE #Codes (Code nvarchar(3), Id int, Name nvarchar(10));
CREATE TABLE #Facts (Code varchar(3), Id int, SK int);
INSERT INTO #Codes VALUES (N'c', 2, N'third');
INSERT INTO #Facts VALUES ('C', 2, NULL);
GO
EXEC scd.DefineDimension 'Code', 'DimCode', '#Codes', 'SK', 'Code, Id', @Type1 = 'Name';
EXEC scd.LoadCode @Output = 'NONE';
EXEC scd.AssignFactKeys 'Code', '#Facts', 'SK', 'Code, Id';
SELECT SK FROM #Facts;
--> fact_rows|keys_changed|unknown_rows
--> 1|1|0
--> SK
--> 3
