-- A customer dimension: a corrected name is overwritten (Type 1), and a move makes a new version (Type 2).
CREATE SCHEMA stg
GO
CREATE SCHEMA Dimension
GO
CREATE TABLE stg.Customer (CustomerID int NOT NULL, Name nvarchar(20) NOT NULL, City nvarchar(12) NOT NULL,
    ModifiedOn date NOT NULL);
CREATE TABLE Dimension.Customer (CustomerKey int IDENTITY(1,1) PRIMARY KEY, CustomerID int NOT NULL,
    Name nvarchar(20) NOT NULL, City nvarchar(12) NOT NULL, ValidFrom date NOT NULL, ValidTo date, IsCurrent bit NOT NULL);
CREATE INDEX IX_Customer ON Dimension.Customer (CustomerID);
GO
PRINT '1. Stage 7,819 generated customers, and define their dimension.';
WITH digits AS (SELECT d FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) AS t (d)),
    numbers AS (SELECT 1 + a.d + 10 * b.d + 100 * c.d + 1000 * e.d AS n FROM digits a, digits b, digits c, digits e)
INSERT INTO stg.Customer
SELECT n, CONCAT(N'Customer ', n), CASE n % 3 WHEN 0 THEN N'Los Angeles' WHEN 1 THEN N'Portland' ELSE N'Denver' END,
    '2024-01-15'
FROM numbers WHERE n <= 7819;
GO
EXEC scd.DefineDimension @Dimension = 'DimCustomer', @Target = 'Dimension.Customer', @Source = 'stg.Customer',
    @SurrogateKey = 'CustomerKey', @BusinessKey = 'CustomerID', @Type1 = 'Name', @Type2 = 'City',
    @ValidFrom = 'ValidFrom', @ValidTo = 'ValidTo', @CurrentFlag = 'IsCurrent',
    @ChangeTime = 'ModifiedOn', @FirstValidFrom = '1900-01-01', @Noun = 'customer';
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
SELECT CustomerKey, Name, City, CAST(ValidFrom AS char(10)) AS ValidFrom, CAST(ValidTo AS char(10)) AS ValidTo, IsCurrent
FROM Dimension.Customer WHERE CustomerID = 42 ORDER BY CustomerKey;
GO
