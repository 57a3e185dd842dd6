--@ needs embedded
-- A view is read under the DATEFORMAT of whoever defined the dimension, whoever loads it.
CREATE TABLE dbo.Raw (Id int, Opened varchar(10));
CREATE TABLE dbo.Dim (SK int, Id int, Opened date);
INSERT INTO dbo.Raw VALUES (1, '05/01/2026');
GO
CREATE VIEW dbo.Src AS SELECT Id, CAST(Opened AS date) AS Opened FROM dbo.Raw
GO
SET DATEFORMAT dmy;
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type1 = 'Opened';
SET DATEFORMAT mdy;
EXEC scd.LoadShop @Output = 'NONE';
SELECT Opened FROM dbo.Dim;
--> Opened
--> 2026-01-05
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type1 = 'Opened';
--: DATEFORMAT was 'dmy', and is now 'mdy'.
