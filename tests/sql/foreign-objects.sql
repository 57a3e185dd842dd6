-- The site has objects of its own in the scd schema.
CREATE SCHEMA scd
GO
CREATE TABLE scd.Dimensions (Name varchar(9));
CREATE TABLE scd.Journal_Shop (Entry varchar(9));
CREATE TABLE dbo.Src (Id int);
CREATE TABLE dbo.Dim (SK int, Id int);
INSERT INTO scd.Journal_Shop VALUES ('mine');
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id';
--! scd.Dimensions is there already
GO
DROP TABLE scd.Dimensions;
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id';
--! scd.Journal_Shop is there already
GO
EXEC scd.DefineDimension 'Store', 'Dim', 'Src', 'SK', 'Id';
EXEC scd.DropDimension 'Store';
SELECT * FROM scd.Journal_Shop;
--> Entry
--> mine
