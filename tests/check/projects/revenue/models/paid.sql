select
    date_trunc('month', invoices.issued_on)::date as month,
    invoices.total,
    invoices._loaded_at
from {{ source('billing', 'invoices') }} as invoices
inner join {{ source('billing', 'customers') }} as customers on invoices.customer_id = customers.id
inner join {{ ref('plans') }} as plans using (plan_code)
where invoices.status = 'paid' and customers.segment = 'large' and plans.plan_name = 'premium'
