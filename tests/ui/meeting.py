"""A process of 30 steps, as an analyst would type it in a meeting."""

ROLES = ["Requester", "Purchasing", "Manager", "Warehouse", "Accounting"]
BEFORE_THE_RELOAD = """Need arises
Requester: Fill in request
Attach quotation
Send request
Purchasing: Register request
Check request
Is it complete?
No
R\tAdd missing data
go to 5
Yes
<Shift+Tab>P\tCheck budget
Is it over 5000?
Yes
Manager: Review request
Sign approval

No
P\tApprove request
<Shift+Tab>Choose supplier
Negotiate price
Create order
Send or"""
AFTER_THE_RELOAD = """der
/p
Warehouse: Reserve space
Plan unloading

Accounting: Commit funds
Open supplier file
<Shift+Tab>W\tReceive goods
after 5 days: P\tChase supplier
<Shift+Tab>W\tCount goods
Inspect goods
Are they sound?
No
Return goods
P\tCancel order
end
Yes
<Shift+Tab>W\tStore goods
R\tConfirm receipt
A\tMatch invoice
M\tRelease payment
A\tPay supplier
P\tClose order<ArrowDown>Order closed"""
PROCESS = """Need arises
Requester: Fill in request
Requester: Attach quotation
Requester: Send request
Purchasing: Register request
Purchasing: Check request
Is it complete?
  No
    Requester: Add missing data
    to Check request
  Yes
Purchasing: Check budget
Is it over 5000?
  Yes
    Manager: Review request
    Manager: Sign approval
  No
    Purchasing: Approve request
Purchasing: Choose supplier
Purchasing: Negotiate price
Purchasing: Create order
Purchasing: Send order
parallel
  branch
    Warehouse: Reserve space
    Warehouse: Plan unloading
  branch
    Accounting: Commit funds
    Accounting: Open supplier file
Warehouse: Receive goods
  after 5 days
    Purchasing: Chase supplier
Warehouse: Count goods
Warehouse: Inspect goods
Are they sound?
  No
    Warehouse: Return goods
    Purchasing: Cancel order
    end
  Yes
Warehouse: Store goods
Requester: Confirm receipt
Accounting: Match invoice
Manager: Release payment
Accounting: Pay supplier
Purchasing: Close order
Order closed""".splitlines()
