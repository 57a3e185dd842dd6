-- An extract in which every column is text.
SET NOCOUNT ON;
CREATE TABLE dbo.Src (Id varchar(20), Staff varchar(20), Rent nvarchar(20), Share varchar(20), Active char(6), Opened varchar(40),
    Seen varchar(40), Tag varchar(50));
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1) PRIMARY KEY, Id int NOT NULL, Staff smallint, StaffNow bigint, Rent money, Share float, Active bit,
    Opened date, Seen datetime, Tag uniqueidentifier, Starts date NOT NULL, Ends date);
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'Staff, Rent, Share, Active, Opened, Seen, Tag',
    @Type6 = 'StaffNow = Staff', @ValidFrom = 'Starts', @ValidTo = 'Ends';
INSERT INTO dbo.Src VALUES ('1', '12.0', N' 9.5 ', '1e3', 'True', '25/1/2026', '2026-01-05T10:00:58.940', NULL),
    (' 2', '', N' ', CHAR(9), '', CHAR(13), '', ' '),
    ('3' + CHAR(13), NCHAR(160) + '7', N'-1', '.5', '0', '01/25/2026' + CHAR(13), '03.03.2026 7:05 PM', NULL),
    ('4', NULL, NULL, NULL, NULL, '5 Jan 2026', '20260105', NULL);
EXEC scd.LoadShop @AsOf = '2026-02-01', @Output = 'NONE';
EXEC scd.LoadShop @AsOf = '2026-02-02';
SELECT Id, Staff, StaffNow, Rent, Share, Active, Opened, Seen, Tag FROM dbo.Dim ORDER BY Id;
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 0|0|0|0|4|4
--> Id|Staff|StaffNow|Rent|Share|Active|Opened|Seen|Tag
--> 1|12|12|9.5|1000.0|1|2026-01-25|2026-01-05 10:00:58.940|NULL
--> 2|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
--> 3|7|7|-1|0.5|0|2026-01-25|2026-03-03 19:05:00|NULL
--> 4|NULL|NULL|NULL|NULL|NULL|2026-01-05|2026-01-05 00:00:00|NULL
GO
-- Each of these would convert to the value that is stored, or to NULL.
UPDATE dbo.Src SET Staff = '12.4' WHERE Id = '1';
EXEC scd.LoadShop;
--! Staff is smallint.*has a fraction, for Id = 1
GO
UPDATE dbo.Src SET Staff = '12', Rent = N'9,5' WHERE Id = '1';
EXEC scd.LoadShop;
--! Rent is money.*has a comma.*Id = 1\.
GO
UPDATE dbo.Src SET Rent = N'-' WHERE Id = '1';
EXEC scd.LoadShop;
--! Rent is money.*does not convert.*Id = 1\.
GO
UPDATE dbo.Src SET Rent = N'9.5', Opened = '10:30' WHERE Id = '1';
EXEC scd.LoadShop;
--! Opened is date.*does not convert.*Id = 1\.
GO
UPDATE dbo.Src SET Opened = '25/01/26' WHERE Id = '1';
EXEC scd.LoadShop;
--! Opened is date.*@DateOrder.*Id = 1\.
GO
UPDATE dbo.Src SET Opened = '1-2-2026' WHERE Id = '1';
EXEC scd.LoadShop;
--! Opened is date.*@DateOrder.*Id = 1\.
GO
UPDATE dbo.Src SET Opened = '2026-01-25', Id = '01' WHERE Id = '1';
EXEC scd.LoadShop;
--! Id is int.*back to itself.*Id = '01'
GO
UPDATE dbo.Src SET Id = ' ' WHERE Id = '01';
EXEC scd.LoadShop;
--! business key column Id.*NULL or blank
GO
-- Each order, for keys, attributes, expressions and the times of facts.
CREATE TABLE dbo.Days (Day varchar(20), Due varchar(20));
CREATE TABLE dbo.DimDay (SK int, Day date, Due datetime2(0), Cast_ date, Starts date, Ends date);
CREATE TABLE dbo.Orders (Day varchar(20), At varchar(20), SK int);
INSERT INTO dbo.Days VALUES ('03/04/05', '01/02/2026 10:30');
INSERT INTO dbo.Orders VALUES ('3.4.05', '02/01/2026', NULL);
GO
EXEC scd.DefineDimension 'Day', 'DimDay', 'Days', 'SK', 'Day', @Type2 = 'Due, Cast_', @Map = 'Cast_ = CAST(LEFT(Due, 10) AS date)',
    @ValidFrom = 'Starts', @ValidTo = 'Ends', @DateOrder = 'dmy';
EXEC scd.LoadDay @AsOf = '2026-01-02', @Output = 'NONE';
EXEC scd.AssignFactKeys 'Day', 'Orders', 'SK', 'Day', 'At';
EXEC scd.DefineDimension 'Day', 'DimDay', 'Days', 'SK', 'Day', @Type2 = 'Due, Cast_', @Map = 'Cast_ = CAST(LEFT(Due, 10) AS date)',
    @ValidFrom = 'Starts', @ValidTo = 'Ends', @DateOrder = 'MDY';
EXEC scd.LoadDay @AsOf = '2026-01-03', @Output = 'NONE';
UPDATE dbo.Days SET Due = '2026-03-04';
EXEC scd.DefineDimension 'Day', 'DimDay', 'Days', 'SK', 'Day', @Type2 = 'Due, Cast_', @Map = 'Cast_ = CAST(LEFT(Due, 10) AS date)',
    @ValidFrom = 'Starts', @ValidTo = 'Ends', @DateOrder = 'YMD';
EXEC scd.LoadDay @AsOf = '2026-01-04', @Output = 'NONE';
SELECT Day, Due, Cast_ FROM dbo.DimDay ORDER BY SK;
--: @DateOrder was 'MDY', and is now 'YMD'.
--> fact_rows|keys_changed|unknown_rows
--> 1|1|0
--> Day|Due|Cast_
--> 2005-04-03|2026-02-01 10:30:00|2026-02-01
--> 2005-03-04|2026-01-02 10:30:00|2026-01-02
--> 2003-04-05|2026-03-04 00:00:00|2026-03-04
GO
UPDATE dbo.Orders SET Day = '2005-04-03';
EXEC scd.AssignFactKeys 'Day', 'Orders', 'SK', 'Day', 'At';
--! fact's time .*does not convert, for Day = '2005-04-03'
GO
-- A fact's key that could be taken for another member's is refused. One that is no number is simply unknown.
CREATE TABLE dbo.Sales (Id varchar(9), Part decimal(9,2), SK int);
INSERT INTO dbo.Sales VALUES ('n/a', 2.1, NULL), ('', 2, NULL), ('2 ', 2, NULL);
EXEC scd.LoadUnknownMember 'Shop', @Show = 'SK';
EXEC scd.AssignFactKeys 'Shop', 'Sales', 'SK', 'Id', 'SYSDATETIME()';
--> SK
--> -1
--> fact_rows|keys_changed|unknown_rows
--> 3|3|2
GO
EXEC scd.AssignFactKeys 'Shop', 'Sales', 'SK', 'Part', 'SYSDATETIME()';
--! fact's value has a fraction, for Id = 2.1
