-- Statements mean on the embedded warehouse what they mean on a T-SQL server. This file runs on both, to keep it so.
CREATE SCHEMA shop
GO
CREATE TABLE shop.Item (Id int IDENTITY(10, 5) PRIMARY KEY, Name varchar(10) NOT NULL, Stock int DEFAULT 3 CHECK (Stock >= 0))
CREATE TABLE shop.Sale (Item int, Quantity int)
GO
INSERT shop.Item (Name) SELECT n FROM (VALUES ('b'), ('C'), ('a')) AS t (n) ORDER BY n
SET IDENTITY_INSERT shop.Item ON
INSERT shop.Item (Id, Name, Stock) VALUES (-1, 'none', DEFAULT), (100, 'far', 0)
SET IDENTITY_INSERT shop.Item OFF
INSERT shop.Item (Name) VALUES ('next')
SELECT * FROM shop.Item ORDER BY Id
--> Id|Name|Stock
--> -1|none|3
--> 10|a|3
--> 15|b|3
--> 20|C|3
--> 100|far|0
--> 105|next|3
GO
INSERT shop.Sale VALUES (10, 2), (15, 1)
UPDATE i SET Stock = i.Stock - s.Quantity FROM shop.Item AS i JOIN shop.Sale AS s ON s.Item = i.Id
DELETE i FROM shop.Item AS i LEFT JOIN shop.Sale AS s ON s.Item = i.Id WHERE s.Item IS NULL
SELECT @@ROWCOUNT AS deleted
SELECT Name, Stock FROM shop.Item ORDER BY 1 DESC
--> deleted
--> 4
--> Name|Stock
--> b|2
--> a|1
GO
-- A subquery reads the rows as they were before the statement.
UPDATE shop.Item SET Stock = (SELECT SUM(o.Stock) FROM shop.Item AS o WHERE o.Id <> Item.Id);
SELECT Stock FROM shop.Item ORDER BY Id;
--> Stock
--> 2
--> 1
GO
CREATE VIEW shop.Sold (Name, Quantity) AS SELECT i.Name, s.Quantity FROM shop.Item i JOIN shop.Sale s ON s.Item = i.Id
GO
WITH n AS (SELECT 1 AS i UNION ALL SELECT i + 1 FROM n WHERE i < 3)
SELECT TOP (2) Name, i, LAG(i, 1, 0) OVER (PARTITION BY Name ORDER BY i) AS before, COUNT(*) OVER () AS n
INTO #ranked FROM shop.Sold JOIN n ON i <= Quantity ORDER BY Name, i;
SELECT i, before, n FROM #ranked ORDER BY i;
--> i|before|n
--> 1|0|3
--> 2|1|3
GO
SELECT COUNT(*) AS n FROM (SELECT 'A' AS v UNION SELECT Name FROM shop.Item EXCEPT SELECT 'B' INTERSECT SELECT 'b') AS t;
--> n
--> 1
GO
ALTER TABLE shop.Item ADD Colour varchar(5) NOT NULL CONSTRAINT DF_Colour DEFAULT 'red';
ALTER TABLE shop.Item ADD Note varchar(5);
GO
ALTER TABLE shop.Item ADD CONSTRAINT CK_Colour CHECK (Colour <> 'blue');
CREATE UNIQUE INDEX UX_Note ON shop.Item (Note) WHERE Note IS NOT NULL;
GO
UPDATE shop.Item SET Colour = 'BLUE';
--! CK_Colour
GO
UPDATE shop.Item SET Note = 'same';
--! duplicate
GO
ALTER TABLE shop.Item DROP CONSTRAINT CK_Colour;
GO
DECLARE @colour varchar(5) = 'blue', @n int;
BEGIN TRANSACTION
UPDATE shop.Item SET Colour = @colour WHERE Id = 10
SAVE TRANSACTION half
DELETE FROM shop.Sale
ROLLBACK TRANSACTION half
COMMIT
SELECT @n = COUNT(*) FROM shop.Sale
PRINT CONCAT(@n, ' sales')
SELECT Colour, Note FROM shop.Item ORDER BY Id
--: 2 sales
--> Colour|Note
--> blue|NULL
--> red|NULL
GO
CREATE TABLE dbo.Parent (Id int PRIMARY KEY);
CREATE TABLE dbo.Child (Parent int REFERENCES dbo.Parent (Id));
GO
INSERT dbo.Child VALUES (1);
--! FOREIGN KEY
GO
SELECT (SELECT Name FROM shop.Item);
--! more than (1|one)
GO
SELECT Name, COUNT(*) FROM shop.Item;
--! GROUP BY
GO
INSERT shop.Item (Id, Name) VALUES (1, 'x');
--! IDENTITY|non-DEFAULT
GO
DROP VIEW shop.Sold
DROP TABLE shop.Sale
TRUNCATE TABLE shop.Item
INSERT shop.Item (Name) VALUES ('again')
SELECT Id FROM shop.Item
--> Id
--> 10
