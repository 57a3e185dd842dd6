-- A customer dimension: a corrected name is overwritten (Type 1), and a move makes a new version (Type 2).
CREATE SCHEMA stg
GO
CREATE TABLE stg.Customer (CustomerID int NOT NULL, Name nvarchar(20) NOT NULL, City nvarchar(12) NOT NULL,
    ModifiedOn date NOT NULL);
GO
PRINT '1. Stage 7,819 generated customers, and create their dimension: EXEC scd.CreateDimension.';
WITH digits AS (SELECT d FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) AS t (d)),
    numbers AS (SELECT 1 + a.d + 10 * b.d + 100 * c.d + 1000 * e.d AS n FROM digits a, digits b, digits c, digits e)
INSERT INTO stg.Customer
SELECT n, CONCAT(N'Customer ', n), CASE n % 3 WHEN 0 THEN N'Los Angeles' WHEN 1 THEN N'Portland' ELSE N'Denver' END,
    '2024-01-15'
FROM numbers WHERE n <= 7819;
GO
EXEC scd.CreateDimension @Dimension = 'DimCustomer', @Source = 'stg.Customer', @BusinessKey = 'CustomerID',
    @Type1 = 'Name', @ChangeTime = 'ModifiedOn', @Noun = 'customer';
GO
PRINT '2. Load them: EXEC scd.LoadDimCustomer';
EXEC scd.LoadDimCustomer;
GO
PRINT '3. Customer 42 moves to Seattle. Load again.';
UPDATE stg.Customer SET City = N'Seattle', ModifiedOn = '2024-10-20' WHERE CustomerID = 42;
EXEC scd.LoadDimCustomer;
GO
PRINT '4. Customer 42 gets a corrected name. Load again.';
UPDATE stg.Customer SET Name = N'Customer forty-two' WHERE CustomerID = 42;
EXEC scd.LoadDimCustomer;
GO
PRINT '5. The move made a version, and the name reached both.';
SELECT CustomerKey, Name, City, CAST(CAST(ValidFrom AS date) AS char(10)) AS ValidFrom,
    CAST(CAST(ValidTo AS date) AS char(10)) AS ValidTo, IsCurrent
FROM dbo.DimCustomer WHERE CustomerID = 42 ORDER BY CustomerKey;
GO
