-- Names with spaces, quotes and reserved words stay names, and values stay text.
CREATE SCHEMA [my schema]
GO
CREATE TABLE [my schema].[Order] ([Key] int IDENTITY(1,1) PRIMARY KEY, [Group] nvarchar(40) NOT NULL,
    [It's; --] nvarchar(60), [Straße, Nr.] nvarchar(20), k1 int, [From] date NOT NULL, [To] date, [Current] nvarchar(10));
CREATE TABLE [my schema].[Select] ([Group] nvarchar(40), [It's; --] nvarchar(60), [Straße, Nr.] nvarchar(20), k1 int);
GO
EXEC scd.DefineDimension @Dimension = N'Örder', @Target = '"my schema"."Order"', @Source = ' my schema . Select ',
    @SurrogateKey = 'Key', @BusinessKey = '"Group"', @Type2 = N'[It''s; --] , k1,', @Type1 = N'[Straße, Nr.]',
    @ValidFrom = 'From', @ValidTo = '[To]', @CurrentFlag = 'Current', @FlagValues = '''it''''s, now'', no',
    @EndDate = 'inclusive';
GO
INSERT INTO [my schema].[Select] VALUES (N'x''); DROP TABLE t; --', N'''; SELECT 1; --', N'Ringstraße 1', 1);
EXEC scd.LoadÖrder @AsOf = '1 Feb 2026', @RunID = N'run''; --';
UPDATE [my schema].[Select] SET [It's; --] = N'%s {0} \', [Straße, Nr.] = N'Ringstraße 2';
GO
EXEC scd.LoadDimension N'[örder]', '20260210', 'yes';
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 0|1|1|1|2|1
GO
SELECT [Key] AS k, [It's; --] AS a, [Straße, Nr.] AS b, [From] AS f, [To] AS t, [Current] AS c
FROM [my schema].[Order] ORDER BY [Key];
--> k|a|b|f|t|c
--> 1|'; SELECT 1; --|Ringstraße 2|2026-02-01|2026-02-09|no
--> 2|%s {0} \|Ringstraße 2|2026-02-10|NULL|it's, now
GO
EXEC scd.ShowHistory N'Örder', N'x''); DROP TABLE t; --';
--> surrogate_key|valid_from|valid_to|state|changes|load_id
--> 1|2026-02-01 00:00:00|2026-02-09 00:00:00|closed|*|1
--> 2|2026-02-10 00:00:00|NULL|current|*|2
GO
SELECT RunID AS run FROM scd.Loads WHERE LoadId = 1;
EXEC scd.UndoLoad N'Örder';
--> run
--> run'; --
--> load_id|kind|load_time|rows_removed|rows_restored
--> 2|load|2026-02-10 00:00:00|1|1
GO
EXEC scd.DefineDimension N'Other', '[my schema].[Order]', '[my schema].[Select]', 'Key', 'Group',
    @Type1 = 'k1', @Map = 'k1 = 1) AS x; DROP TABLE t; SELECT (1';
--! not one expression
GO
EXEC scd.LoadÖrder @AsOf = '01/02/2026', @Execute = 'maybe', @Outptu = 'NONE';
--! ambiguous
--! 'maybe' is not one of Y, N
--! Did you mean @Output
GO
EXEC scd.Check N'Örder';
--! Did you mean CheckDimension
