-- One error gives every kind of fault with its count, and a constraint's violator is named.
CREATE TABLE dbo.Lands (Code varchar(2) PRIMARY KEY);
CREATE TABLE dbo.Src (Id varchar(9), City varchar(30), Staff varchar(9), Land varchar(2), Mail varchar(9));
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1) PRIMARY KEY, Id int NOT NULL, City varchar(6) NOT NULL,
    Staff int CHECK (Staff >= 0), Land varchar(2) REFERENCES dbo.Lands (Code), Mail varchar(9) NOT NULL,
    Starts date NOT NULL, Ends date);
CREATE UNIQUE INDEX OneMail ON dbo.Dim (Mail) WHERE Ends IS NULL;
INSERT INTO dbo.Lands VALUES ('NO');
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City, Staff, Land, Mail', @ValidFrom = 'Starts',
    @ValidTo = 'Ends', @Deletes = 'CLOSE';
INSERT INTO dbo.Src VALUES ('1', 'Oslo', '1', 'NO', 'a'), ('2', 'Llanfairpwll', '1', 'NO', 'b'),
    ('3', 'Kristiansand', 'few', 'NO', 'c'), ('4', NULL, '1', 'NO', 'd'), ('5', 'Bern', '1', 'NO', 'e'),
    ('5', 'Chur', '1', 'NO', 'e'), ('x', 'Riga', '1', 'NO', 'f');
EXEC scd.LoadShop @AsOf = '2026-01-01';
--! Id = 2; Id = 3\. Rows: 2\. Values: 'Llanfairpwll'; 'Kristiansand'
--! Id = 3\. Rows: 1\. Values: 'few'
--! NULL, for Id = 4\. Rows: 1\.
--! duplicate rows that disagree for Id = 5\..*Members: 1\.
--! Id = 'x'\. Rows: 1\.
GO
-- A row with two faults counts once, and is listed twice.
EXEC scd.LoadShop @AsOf = '2026-01-01', @MaxRejects = 4;
--! Bad rows: 5, and @MaxRejects allows 4
GO
EXEC scd.LoadShop @AsOf = '2026-01-01', @MaxRejects = 5, @Execute = 'N';
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 1|0|0|0|1|1
--> ...
GO
SELECT COUNT(*) AS n FROM dbo.Dim;
EXEC scd.ShowRejects 'Shop';
--> n
--> 0
--> load_id|member|column_name|value|reason
GO
EXEC scd.LoadShop @AsOf = '2026-01-01', @MaxRejects = 5, @Output = 'NONE';
EXEC scd.ShowRejects 'Shop';
--> load_id|member|column_name|value|reason
--> 1|Id = 'x'|Id|x|*
--> 1|Id = 2|City|Llanfairpwll|*
--> 1|Id = 3|City|Kristiansand|*
--> 1|Id = 3|Staff|few|*
--> 1|Id = 4|City|NULL|*
--> 1|Id = 5|NULL|NULL|*
GO
-- A CHECK, a foreign key and a unique index, beside a bad value and among good rows.
DELETE FROM dbo.Src WHERE Id <> '1';
INSERT INTO dbo.Src VALUES ('2', 'Bern', '-1', 'NO', 'b'), ('3', 'Chur', '1', 'NO', 'c'), ('4', 'Riga', '1', 'LV', 'd'),
    ('5', 'Rome', '1', 'NO', 'a'), ('6', 'Kristiansand', '1', 'NO', 'f'), ('7', 'Pisa', '1', 'NO', 'g');
EXEC scd.LoadShop @AsOf = '2026-01-02', @MaxRejects = 3;
--! Bad rows: 4, and @MaxRejects allows 3
--! constraint refuses the rows of Id = 2\.
--! constraint refuses the rows of Id = 4\.
--! constraint refuses the rows of Id = 5\.
--! Id = 6\. Rows: 1\.
GO
EXEC scd.LoadShop @AsOf = '2026-01-02', @MaxRejects = 4, @Output = 'NONE';
SELECT Id, City FROM dbo.Dim WHERE Ends IS NULL ORDER BY Id;
EXEC scd.ShowRejects 'Shop';
--> Id|City
--> 1|Oslo
--> 3|Chur
--> 7|Pisa
--> load_id|member|column_name|value|reason
--> 2|Id = 2|NULL|NULL|*
--> 2|Id = 4|NULL|NULL|*
--> 2|Id = 5|NULL|NULL|*
--> 2|Id = 6|City|Kristiansand|*
GO
-- Constraints show only in the writing, which is not tried once there are too many bad rows.
EXEC scd.LoadShop @AsOf = '2026-01-03', @MaxRejects = 3;
--! Bad rows: 4, and @MaxRejects allows 3
--! Id = 6\. Rows: 1\.
--! constraint refuses the rows of Id = 2\.
--! constraint refuses the rows of Id = 4\.
--! constraint refuses the rows of Id = 5\.
GO
-- A member whose new version violates a constraint keeps its old one open.
DELETE FROM dbo.Src WHERE Id IN ('2', '4', '5', '6');
UPDATE dbo.Src SET Staff = '-5' WHERE Id = '3';
UPDATE dbo.Src SET Staff = '5' WHERE Id = '7';
EXEC scd.LoadShop @AsOf = '2026-01-03';
--! constraint refuses the rows of Id = 3\.
GO
EXEC scd.LoadShop @AsOf = '2026-01-03', @MaxRejects = 1, @Output = 'NONE';
SELECT Id, Staff, Ends FROM dbo.Dim WHERE Id > 1 ORDER BY Id, Starts;
--> Id|Staff|Ends
--> 3|1|NULL
--> 7|1|2026-01-03
--> 7|5|NULL
GO
-- Two members that swap a unique value violate nothing, even while a third does.
UPDATE dbo.Src SET Mail = CASE Id WHEN '1' THEN 'g' ELSE 'a' END WHERE Id IN ('1', '7');
EXEC scd.LoadShop @AsOf = '2026-01-04', @MaxRejects = 3, @Output = 'NONE';
SELECT Id, Mail FROM dbo.Dim WHERE Ends IS NULL ORDER BY Id;
--> Id|Mail
--> 1|g
--> 3|c
--> 7|a
GO
-- The search for violators ends at ten.
DELETE FROM dbo.Src WHERE Id = '3';
INSERT INTO dbo.Src SELECT n, 'Oslo', '-1', 'NO', n
FROM (VALUES ('10'), ('11'), ('12'), ('13'), ('14'), ('15'), ('16'), ('17'), ('18'), ('19'), ('20')) AS v (n);
EXEC scd.LoadShop @AsOf = '2026-01-05', @MaxRejects = 100;
--! More than 10 members violate constraints
