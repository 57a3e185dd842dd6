-- What other loaders leave behind: a load mends or refuses it, a check counts it, a repair mends it.
CREATE TABLE dbo.Src (Id int, City nvarchar(20));
CREATE TABLE dbo.Dim (SK int, Id int, City nvarchar(20), Hash varbinary(16), Starts date, Ends date, Latest bit);
INSERT INTO dbo.Dim (SK, Id, City, Starts, Ends, Latest) VALUES
    (1, 1, N'Oslo', '2025-01-01', NULL, 1), (2, 1, N'Bern', '2025-02-01', NULL, 1),
    (3, 2, N'Oslo', '2025-01-01', '2025-03-01', 0), (4, 2, N'Bern', '2025-02-01', NULL, 1),
    (5, 3, N'Oslo', '2025-01-01', '2025-01-15', 0), (6, 3, N'Bern', '2025-02-01', NULL, 1),
    (7, 4, N'Oslo', '2025-01-01', '2024-01-01', 0), (8, 4, N'Bern', '2025-02-01', NULL, 1),
    (9, 5, N'Oslo', '2025-01-01', NULL, 0),
    (10, 6, N'Oslo', '2025-01-01', NULL, 1), (10, 7, N'Oslo', '2025-01-02', NULL, 1), (NULL, 8, N'Oslo', '2025-01-01', NULL, 1),
    (11, 9, N'Oslo', '2025-01-01', '2025-02-01', 0), (12, 9, N'Oslo', '2025-02-01', NULL, 1),
    (13, 10, N'Oslo', '2025-01-01', '2024-01-01', 0);
UPDATE dbo.Dim SET Hash = HASHBYTES('MD5', City) WHERE Id <> 3 OR SK = 5;
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @CurrentFlag = 'Latest', @Computed = 'Hash = HASHBYTES(''MD5'', City)';
EXEC scd.CheckDimension 'Shop', @SampleRows = 1;
--> check_name|violations
--> ends_before_start|2
--> facts_on_unknown_member|0
--> flag_disagrees|1
--> gaps|1
--> missing_control_rows|0
--> missing_durable_keys|0
--> null_keys|1
--> overlaps|2
--> repeated_versions|1
--> several_current|2
--> shared_keys|2
--> stale_hashes|1
--> wrong_version_numbers|0
--> check_name|member|surrogate_key|valid_from|valid_to
--> ends_before_start|*|7|2025-01-01 00:00:00|2024-01-01 00:00:00
--> ...
GO
EXEC scd.CheckDimension 'Shop', 'Gaps, overlaps', 'Y';
--! gaps 1, overlaps 2
GO
EXEC scd.CheckDimension 'Shop', 'holes';
--! no check holes.*several_current
GO
INSERT INTO dbo.Src VALUES (1, N'Rome');
EXEC scd.LoadShop;
--! several current versions of Id = 1\b
GO
UPDATE dbo.Src SET Id = 7;
EXEC scd.LoadShop;
--! shared.*Id = 7\b
GO
UPDATE dbo.Src SET Id = 8;
EXEC scd.LoadShop;
--! NULL or shared.*Id = 8\b
GO
-- Members that need no change do not stop a load, and those that it touches come out sound.
DELETE FROM dbo.Src;
INSERT INTO dbo.Src VALUES (2, N'Rome'), (4, N'Bern'), (7, N'Oslo'), (8, N'Oslo');
EXEC scd.LoadShop @AsOf = '2026-01-01';
SELECT SK, Ends FROM dbo.Dim WHERE Id IN (2, 4) ORDER BY SK;
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 0|1|1|0|16|9
--> SK|Ends
--> 3|2025-02-01
--> 4|2026-01-01
--> 7|2024-01-01
--> 8|NULL
--> 14|NULL
GO
EXEC scd.RepairDimension 'Shop';
--> keys_replaced|members|updated_versions
--> 2|4|4
--> ...
GO
EXEC scd.CheckDimension 'Shop', 'shared_keys', 'Y';
--! shared_keys 2
GO
EXEC scd.RepairDimension 'Shop', @Execute = 'Y';
EXEC scd.CheckDimension 'Shop', 'flag_disagrees, null_keys, overlaps, several_current, shared_keys, stale_hashes', 'Y';
GO
SELECT SK, Id, Ends, Latest FROM dbo.Dim WHERE Id IN (1, 4, 5, 6, 7, 8, 10) ORDER BY SK;
--> SK|Id|Ends|Latest
--> 1|1|2025-02-01|0
--> 2|1|NULL|1
--> 7|4|2025-02-01|0
--> 8|4|NULL|1
--> 9|5|NULL|1
--> 10|6|NULL|1
--> 13|10|2024-01-01|0
--> 15|7|NULL|1
--> 16|8|NULL|1
GO
EXEC scd.RepairDimension 'Shop', 'Y', @CloseUnknownEnds = 'Y';
SELECT Ends FROM dbo.Dim WHERE Id = 10;
--> keys_replaced|members|updated_versions
--> 0|1|1
--> Ends
--> 2025-01-02
GO
EXEC scd.UndoLoad 'Shop';
EXEC scd.UndoLoad 'Shop';
GO
EXEC scd.UndoLoad 'Shop';
--! does not reach back to rekey
