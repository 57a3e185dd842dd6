CREATE TABLE dbo.Calendar (date_key int PRIMARY KEY, [Full Date] datetime NOT NULL, Weekday varchar(9), WeekdayNumber tinyint,
    IsoWeek tinyint, IsoYear smallint, MonthEnd date, IsMonthEnd bit, IsWeekend char(1), DayOfYear smallint,
    FiscalYear smallint, FiscalQuarter tinyint, Holiday nvarchar(20));
INSERT INTO dbo.Calendar (date_key, [Full Date], Holiday) VALUES (20210101, '20210101', N'New Year');
GO
EXEC scd.LoadDimDate 'Calendar', '2020-06-30', '3 January 2021', @FiscalStartMonth = 7, @Execute = 'N';
EXEC scd.LoadDimDate 'Calendar', '2020-06-30', '3 January 2021', @FiscalStartMonth = 7;
--> date_rows|first_day|last_day|added_now
--> 188|2020-06-30|2021-01-03|187
--> date_rows|first_day|last_day|added_now
--> 188|2020-06-30|2021-01-03|187
GO
SELECT date_key, Weekday, WeekdayNumber, IsoWeek, IsoYear, MonthEnd, IsMonthEnd, IsWeekend, DayOfYear, FiscalYear, FiscalQuarter, Holiday
FROM dbo.Calendar WHERE date_key IN (20200630, 20200701, 20210101, 20210103) ORDER BY date_key;
--> date_key|Weekday|WeekdayNumber|IsoWeek|IsoYear|MonthEnd|IsMonthEnd|IsWeekend|DayOfYear|FiscalYear|FiscalQuarter|Holiday
--> 20200630|Tuesday|2|27|2020|2020-06-30|1|N|182|2020|4|NULL
--> 20200701|Wednesday|3|27|2020|2020-07-31|0|N|183|2021|1|NULL
--> 20210101|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|New Year
--> 20210103|Sunday|7|53|2020|2021-01-31|0|Y|3|2021|3|NULL
GO
CREATE TABLE dbo.KeysOnly (DateKey int, DayOfWeek int, FiscalYear int);
CREATE TABLE dbo.Odd (Moon int NOT NULL);
INSERT INTO dbo.KeysOnly (DateKey) VALUES (-1);
GO
EXEC scd.LoadDimDate 'KeysOnly', '9999-12-31', '9999-12-31', @FirstWeekday = 'sunday';
EXEC scd.LoadDimDate 'KeysOnly', '0001-01-01', '0001-01-01';
SELECT DateKey, DayOfWeek, FiscalYear FROM dbo.KeysOnly WHERE DateKey > 0 ORDER BY DateKey;
--> date_rows|first_day|last_day|added_now
--> 2|9999-12-31|9999-12-31|1
--> date_rows|first_day|last_day|added_now
--> 3|0001-01-01|9999-12-31|1
--> DateKey|DayOfWeek|FiscalYear
--> 10101|1|1
--> 99991231|6|9999
GO
EXEC scd.LoadDimDate 'Odd';
--! Moon
--! FullDate
GO
EXEC scd.LoadDimDate 'Calendar', '2021-01-01', '2020-01-01';
--! is after @To
