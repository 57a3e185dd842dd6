-- The smallest change of each column type is seen, by both ways of comparing, and is undone.
CREATE TABLE dbo.Src (Id int, Cbit bit, Ctinyint tinyint, Csmallint smallint, Cint int, Cbigint bigint,
    Cdecimal_15_4 decimal(15,4), Cmoney money, Csmallmoney smallmoney, Cfloat float, Creal real, Cdate date, Ctime_6
    time(6), Csmalldatetime smalldatetime, Cdatetime datetime, Cdatetime2_6 datetime2(6), Cdatetimeoffset_3
    datetimeoffset(3), Cchar_4 char(4), Cvarchar_10 varchar(10), Cvarchar_max varchar(max), Cnchar_4 nchar(4),
    Cnvarchar_10 nvarchar(10), Cnvarchar_max nvarchar(max), Cbinary_2 binary(2), Cvarbinary_4 varbinary(4),
    Cvarbinary_max varbinary(max), Cuniqueidentifier uniqueidentifier, Cxml xml, Ctext text, Cntext ntext, Cimage
    image);
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1) PRIMARY KEY, Id int NOT NULL, Cbit bit, Ctinyint tinyint, Csmallint
    smallint, Cint int, Cbigint bigint, Cdecimal_15_4 decimal(15,4), Cmoney money, Csmallmoney smallmoney, Cfloat
    float, Creal real, Cdate date, Ctime_6 time(6), Csmalldatetime smalldatetime, Cdatetime datetime, Cdatetime2_6
    datetime2(6), Cdatetimeoffset_3 datetimeoffset(3), Cchar_4 char(4), Cvarchar_10 varchar(10), Cvarchar_max
    varchar(max), Cnchar_4 nchar(4), Cnvarchar_10 nvarchar(10), Cnvarchar_max nvarchar(max), Cbinary_2 binary(2),
    Cvarbinary_4 varbinary(4), Cvarbinary_max varbinary(max), Cuniqueidentifier uniqueidentifier, Cxml xml, Ctext
    text, Cntext ntext, Cimage image, ValidFrom date NOT NULL, ValidTo date);
GO
EXEC scd.DefineDimension 'Thing', 'Dim', 'Src', 'SK', 'Id', @ValidFrom = 'ValidFrom', @ValidTo = 'ValidTo', @Type2 =
    'Cbit, Ctinyint, Csmallint, Cint, Cbigint, Cdecimal_15_4, Cmoney, Csmallmoney, Cfloat, Creal, Cdate, Ctime_6,
    Csmalldatetime, Cdatetime, Cdatetime2_6, Cdatetimeoffset_3, Cchar_4, Cvarchar_10, Cvarchar_max, Cnchar_4,
    Cnvarchar_10, Cnvarchar_max, Cbinary_2, Cvarbinary_4, Cvarbinary_max, Cuniqueidentifier, Cxml, Ctext, Cntext,
    Cimage';
GO
INSERT INTO dbo.Src (Id, Cbit) VALUES (1, 0);
INSERT INTO dbo.Src (Id, Ctinyint) VALUES (2, 255);
INSERT INTO dbo.Src (Id, Csmallint) VALUES (3, -32768);
INSERT INTO dbo.Src (Id, Cint) VALUES (4, 2147483647);
INSERT INTO dbo.Src (Id, Cbigint) VALUES (5, 9007199254740993);
INSERT INTO dbo.Src (Id, Cdecimal_15_4) VALUES (6, 12345678901.2345);
INSERT INTO dbo.Src (Id, Cmoney) VALUES (7, 0.0001);
INSERT INTO dbo.Src (Id, Csmallmoney) VALUES (8, 1);
INSERT INTO dbo.Src (Id, Cfloat) VALUES (9, 0.1);
INSERT INTO dbo.Src (Id, Creal) VALUES (10, 1.5);
INSERT INTO dbo.Src (Id, Cdate) VALUES (11, '0001-01-01');
INSERT INTO dbo.Src (Id, Ctime_6) VALUES (12, '23:59:59.999998');
INSERT INTO dbo.Src (Id, Csmalldatetime) VALUES (13, '2026-01-01 10:00');
INSERT INTO dbo.Src (Id, Cdatetime) VALUES (14, '2026-01-01 10:00:00.003');
INSERT INTO dbo.Src (Id, Cdatetime2_6) VALUES (15, '9999-12-31 23:59:59.999998');
INSERT INTO dbo.Src (Id, Cdatetimeoffset_3) VALUES (16, '2026-01-01 10:00 +01:00');
INSERT INTO dbo.Src (Id, Cchar_4) VALUES (17, 'ab');
INSERT INTO dbo.Src (Id, Cvarchar_10) VALUES (18, 'café');
INSERT INTO dbo.Src (Id, Cvarchar_max) VALUES (19, REPLICATE(CAST('a' AS varchar(max)), 9000) + 'x');
INSERT INTO dbo.Src (Id, Cnchar_4) VALUES (20, N'東京');
INSERT INTO dbo.Src (Id, Cnvarchar_10) VALUES (21, N'😀');
INSERT INTO dbo.Src (Id, Cnvarchar_max) VALUES (22, N'');
INSERT INTO dbo.Src (Id, Cbinary_2) VALUES (23, 0x0100);
INSERT INTO dbo.Src (Id, Cvarbinary_4) VALUES (24, 0x01);
INSERT INTO dbo.Src (Id, Cvarbinary_max) VALUES (25, 0x);
INSERT INTO dbo.Src (Id, Cuniqueidentifier) VALUES (26, '6F9619FF-8B86-D011-B42D-00C04FC964FF');
INSERT INTO dbo.Src (Id, Cxml) VALUES (27, '<a>x</a>');
INSERT INTO dbo.Src (Id, Ctext) VALUES (28, 'old');
INSERT INTO dbo.Src (Id, Cntext) VALUES (29, N'é');
INSERT INTO dbo.Src (Id, Cimage) VALUES (30, 0x01);
EXEC scd.LoadThing @AsOf = '2026-01-01', @Output = 'NONE';
EXEC scd.LoadThing @AsOf = '2026-01-02';
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 0|0|0|0|30|30
GO
UPDATE dbo.Src SET Cbit = 1 WHERE Id = 1;
UPDATE dbo.Src SET Ctinyint = 254 WHERE Id = 2;
UPDATE dbo.Src SET Csmallint = 32767 WHERE Id = 3;
UPDATE dbo.Src SET Cint = 0 WHERE Id = 4;
UPDATE dbo.Src SET Cbigint = 9007199254740992 WHERE Id = 5;
UPDATE dbo.Src SET Cdecimal_15_4 = 12345678901.2346 WHERE Id = 6;
UPDATE dbo.Src SET Cmoney = 0.0002 WHERE Id = 7;
UPDATE dbo.Src SET Csmallmoney = 1.0001 WHERE Id = 8;
UPDATE dbo.Src SET Cfloat = 0.10000000000000002e0 WHERE Id = 9;
UPDATE dbo.Src SET Creal = 1.5000001 WHERE Id = 10;
UPDATE dbo.Src SET Cdate = '9999-12-31' WHERE Id = 11;
UPDATE dbo.Src SET Ctime_6 = '23:59:59.999999' WHERE Id = 12;
UPDATE dbo.Src SET Csmalldatetime = '2026-01-01 10:01' WHERE Id = 13;
UPDATE dbo.Src SET Cdatetime = '2026-01-01 10:00:00.007' WHERE Id = 14;
UPDATE dbo.Src SET Cdatetime2_6 = '9999-12-31 23:59:59.999999' WHERE Id = 15;
UPDATE dbo.Src SET Cdatetimeoffset_3 = '2026-01-01 11:00 +02:00' WHERE Id = 16;
UPDATE dbo.Src SET Cchar_4 = 'aB' WHERE Id = 17;
UPDATE dbo.Src SET Cvarchar_10 = 'cafe' WHERE Id = 18;
UPDATE dbo.Src SET Cvarchar_max = REPLICATE(CAST('a' AS varchar(max)), 9000) + 'y' WHERE Id = 19;
UPDATE dbo.Src SET Cnchar_4 = N'京都' WHERE Id = 20;
UPDATE dbo.Src SET Cnvarchar_10 = N'😁' WHERE Id = 21;
UPDATE dbo.Src SET Cnvarchar_max = N'.' WHERE Id = 22;
UPDATE dbo.Src SET Cbinary_2 = 0x0101 WHERE Id = 23;
UPDATE dbo.Src SET Cvarbinary_4 = 0x0100 WHERE Id = 24;
UPDATE dbo.Src SET Cvarbinary_max = 0x00 WHERE Id = 25;
UPDATE dbo.Src SET Cuniqueidentifier = '6F9619FF-8B86-D011-B42D-00C04FC964FE' WHERE Id = 26;
UPDATE dbo.Src SET Cxml = '<a>X</a>' WHERE Id = 27;
UPDATE dbo.Src SET Ctext = 'Old' WHERE Id = 28;
UPDATE dbo.Src SET Cntext = N'e' WHERE Id = 29;
UPDATE dbo.Src SET Cimage = 0x02 WHERE Id = 30;
EXEC scd.LoadThing @AsOf = '2026-01-03', @Execute = 'N';
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 0|30|30|0|60|30
--> ...
GO
EXEC scd.LoadThing @AsOf = '2026-01-03';
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 0|30|30|0|60|30
GO
EXEC scd.UndoLoad 'Thing';
--> load_id|kind|load_time|rows_removed|rows_restored
--> 3|load|*|30|30
GO
-- Repeated rows make the load compare by rank.
INSERT INTO dbo.Src SELECT * FROM dbo.Src;
EXEC scd.LoadThing @AsOf = '2026-01-03';
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 0|30|30|0|60|30
GO
EXEC scd.LoadThing @AsOf = '2026-01-04';
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 0|0|0|0|60|30
GO
EXEC scd.CheckDimension 'Thing', 'repeated_versions';
--> check_name|violations
--> repeated_versions|0
--> ...
