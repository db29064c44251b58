# The rulebook. It decides eligibility and it is what the prompts print. docs/schemes.md explains how to write in it.
#
# This is a dated simplification, not the law. The sources are second-hand (press reports, bank pages, third-party
# transcriptions of official FAQs), not gazettes. `unverified` lists what no source confirmed, and `simplified` what
# was changed or left out. Many schemes were funded only to 31 March 2026; here they stay open unless `closes` is set.
as_of: 2026-07-01

# The share of each kind of benefit that counts as one year's value, in per cent. These are ClerkBench's own.
valuation: {cash: 100, grant: 20, interest: 25, pension: 10, crop cover: 8, loan: 4, insurance: 1, registration: 0}

groups:
  MINORITIES: [muslim, christian, sikh, buddhist, jain, parsi]
  POST_MATRIC: [class_11_12, diploma, degree, professional_degree]
  ARTISANS: [carpenter, blacksmith, potter, cobbler, mason, barber, tailor]
  UNORGANISED: [farm_labourer, construction_worker, domestic_worker, driver, street_vendor, weaver,
                carpenter, blacksmith, potter, cobbler, mason, barber, tailor]
  JSY_STATES: [Uttar Pradesh, Bihar, Jharkhand, Madhya Pradesh, Assam, Rajasthan, Odisha]

schemes:
  PM_KISAN:
    name: PM Kisan Samman Nidhi
    core: true
    needs: [land_ownership_acres > 0]
    bars:
      - family(is_govt_employee and not is_group_d)
      - family(monthly_pension_inr >= 10000 and not is_group_d)
      - family(is_income_taxpayer)
      - family(occupation in (doctor, lawyer))
    benefit: {kind: cash, amount: 6000}
    form: [land_ownership_acres, survey_number, occupation]
    amendable: {10000: [8000, 15000], 6000: [7500, 9000]}
    uptake: 70
    source: Business Standard; officenewz.com; the SchemaLogic repository
    simplified: Office holders, NRIs and institutions are left out. Doctors and lawyers stand for all professionals.

  AYUSHMAN_BHARAT:
    name: PM Jan Arogya Yojana
    core: true
    needs: [age >= 70 or is_secc_listed]
    bars:
      - household(is_govt_employee or is_income_taxpayer) and age < 70
      - has_four_wheeler and age < 70
    benefit: {kind: insurance, amount: 500000}
    form: [ration_card_number, annual_family_income_inr, village]
    amendable: {500000: [700000, 1000000]}
    uptake: 70
    source: rmlh.nic.in; Bajaj Finserv; NewsDrum; the SchemaLogic repository
    simplified: The route at 70, decided in September 2024, applies at every date. Three of 14 exclusions are kept.

  MGNREGA:
    name: Rural employment guarantee
    core: true
    closes: 2026-06-30
    needs: [area_type == rural, age >= 18, wants_manual_work]
    benefit: {kind: cash, amount: 100 * 289}
    form: [age, village, ration_card_number]
    amendable: {100: [125, 150], 289: [234, 374]}
    uptake: 40
    source: The Hans India; Nagaland Post; MENAFN; TNPSC Thervu Pettagam
    simplified: 100 days at the mean wage of 2024-25, in every state.
    unverified: That its successor took over on 1 July 2026 rests on unofficial reports.

  PM_AWAS_GRAMIN:
    name: Rural housing
    core: true
    needs: [area_type == rural, age >= 18, "house_type in (houseless, kutcha)"]
    bars:
      - household(is_govt_employee or is_income_taxpayer)
      - has_four_wheeler
      - annual_income_inr > 180000
      - land_ownership_acres >= 2.5 and is_irrigated
      - land_ownership_acres >= 5
    benefit: {kind: grant, amount: 130000 if state == Assam else 120000}
    form: [house_type, annual_income_inr, village]
    amendable: {180000: [144000, 240000], 120000: [140000, 150000]}
    uptake: 15
    source: Business Today; Sambad English; the SchemaLogic repository
    simplified: >-
      The exclusions of September 2024 apply at every date, less those on credit, enterprises and professional tax.
      The income test is the applicant's alone. An adult applies for the household.
    unverified: That Assam gets the rate for the hills.

  NSP_SC_SCHOLARSHIP:
    name: Post-matric scholarship, SC
    core: true
    needs: [caste == SC, course in POST_MATRIC, annual_family_income_inr <= 250000]
    benefit:
      kind: cash
      amount: >-
        (13500 if is_hosteller else 7000) if course == professional_degree else
        (9500 if is_hosteller else 6500) if course == diploma else
        (6000 if is_hosteller else 3000) if course == degree else
        (4000 if is_hosteller else 2500)
    form: [course, roll_number, annual_family_income_inr]
    amendable: {250000: [200000, 300000], 2500: [3200, 3500], 3000: [3600, 4500]}
    source: gnes.in (an older guideline); unofficial repositories
    simplified: Fees, the disability supplement and the bar on repeating a stage are left out.
    unverified: The eight rates, and which course falls in which group.

  NSP_OBC_SCHOLARSHIP:
    name: Post-matric scholarship, OBC
    core: true
    needs: [caste == OBC, course in POST_MATRIC, annual_family_income_inr <= 250000]
    benefit:
      kind: cash
      amount: >-
        20000 if course == professional_degree else 13000 if course == diploma else 8000 if course == degree else 5000
    form: [course, roll_number, annual_family_income_inr]
    amendable: {250000: [150000, 300000], 5000: [6000, 7000], 8000: [10000, 11000]}
    source: schemes-directory.pages.dev; pw.live
    simplified: EBC and DNT students are left out.
    unverified: The rates below 20,000, and which course falls in which group.

  SUKANYA_SAMRIDDHI:
    name: Savings account for a girl
    core: true
    needs: [gender == female, age < 10]
    benefit: {kind: interest, amount: "percent(8.2, min(deposit_inr, 150000))"}
    form: [age, deposit_inr, guardian_name]
    amendable: {10: [8, 12], 150000: [50000, 200000]}
    source: Etemaad Daily; Business2Business; Business League
    simplified: The girl is the applicant. The rate is that of January 2025. The limit of two a family is left out.

  UJJWALA_YOJANA:
    name: Cooking gas connection
    core: true
    needs: [gender == female, age >= 18, is_bpl]
    bars: [household(has_lpg)]
    benefit: {kind: cash, amount: 9 * 300}
    form: [ration_card_number, village, age]
    amendable: {9: [6, 12], 300: [200, 350]}
    uptake: 0
    source: A copy of the official FAQ in the yojana-sathi repository; NewsDrum
    simplified: BPL status stands for the deprivation declaration. The benefit is the refill subsidy of 2025-26.

  KISAN_CREDIT_CARD:
    name: Farm credit
    core: true
    needs: ["occupation in (farmer, tenant_farmer)", 18 <= age <= 75]
    bars: [is_defaulter]
    benefit: {kind: cash, amount: "percent(3, min(loan_inr, 300000))"}
    form: [land_ownership_acres, loan_inr, survey_number]
    amendable: {75: [65, 70], 3: [2, 4], 300000: [200000, 500000]}
    uptake: 40
    source: PMF IAS; rmgb.in; mandibhavtoday.com
    simplified: The benefit is the rebate for prompt repayment.
    unverified: The ages are the practice of banks, not a rule of the scheme.

  PMSBY:
    name: Accident insurance
    core: true
    needs: [18 <= age <= 70, has_bank_account]
    benefit: {kind: insurance, amount: 200000, cost: 20}
    form: [age, nominee_name, village]
    amendable: {70: [60, 65], 200000: [300000, 400000]}
    uptake: 85
    source: A copy of the official FAQ in the yojana-sathi repository
    simplified: Age is in completed years, not by the nearest birthday.

  PMJJBY:
    name: Life insurance
    core: true
    needs: [18 <= age <= 50, has_bank_account]
    benefit: {kind: insurance, amount: 200000, cost: 436}
    form: [age, nominee_name, occupation]
    amendable: {50: [45, 55], 200000: [250000, 500000]}
    uptake: 80
    source: A copy of the official FAQ in the yojana-sathi repository
    simplified: The full year's premium is charged in every month.

  APY:
    name: Atal Pension Yojana
    core: true
    needs: [18 <= age <= 40, has_bank_account]
    bars: [is_income_taxpayer, was_income_taxpayer]
    benefit: {kind: pension, amount: 12 * 1000}
    form: [age, nominee_name, marital_status]
    amendable: {40: [35, 45], 1000: [2000, 5000]}
    uptake: 75
    source: The yojana-sathi repository
    simplified: Everyone takes the lowest pension. Contributions are not deducted.

  PMEGP:
    name: Subsidy for a new enterprise
    core: true
    needs: [age >= 18, "new_venture in (manufacturing, services)"]
    bars:
      - had_subsidy
      - classes_passed < 8 and project_cost_inr > 1000000
      - classes_passed < 8 and project_cost_inr > 500000 and new_venture == services
    benefit:
      kind: grant
      amount: >-
        percent(
          (35 if area_type == rural else 25)
          if caste in (SC, ST, OBC) or gender == female or religion in MINORITIES
          else (25 if area_type == rural else 15),
          min(project_cost_inr, 5000000 if new_venture == manufacturing else 2000000))
    form: [new_venture, project_cost_inr, classes_passed]
    amendable: {500000: [700000, 800000], 35: [30, 40], 2000000: [1000000, 2500000]}
    uptake: 30
    source: Bank of India; moneyverss.com; growbizcompliances.com
    simplified: The age limit is met at 18. The higher rate for ex-servicemen, disability and some regions is left out.

  PMFBY:
    name: Crop insurance
    core: true
    needs: ["occupation in (farmer, tenant_farmer)", "notified_crop in (kharif, rabi, commercial)"]
    benefit:
      kind: crop cover
      amount: crop_value_inr
      cost: percent(2 if notified_crop == kharif else 1.5 if notified_crop == rabi else 5, crop_value_inr)
    form: [notified_crop, crop_value_inr, survey_number]
    amendable: {2: [1, 3], 5: [4, 6]}
    uptake: 55
    source: tesz.in; agrifarms.in; Shine India magazine
    simplified: Every state takes part.

  NSP_MINORITY_SCHOLARSHIP:
    name: Pre-matric scholarship, minorities
    core: true
    needs:
      - religion in MINORITIES
      - course == class_9_10
      - annual_family_income_inr <= 100000
      - last_exam_percent >= 50
    benefit: {kind: cash, amount: 500 + 3500 + (6000 if is_hosteller else 1000)}
    form: [religion, last_exam_percent, roll_number]
    amendable: {100000: [120000, 150000], 50: [45, 55], 3500: [4200, 5000]}
    source: Government of Gujarat; The Indian Iris; EdexLive; NDTV
    simplified: Every part is paid at its maximum. The limit of two a family is left out.
    unverified: Whether it is still funded; one report says not since 2021-22.

  STAND_UP_INDIA:
    name: Loan for a first venture
    core: true
    closes: 2025-03-31
    needs:
      - caste in (SC, ST) or gender == female
      - age >= 18
      - new_venture in (manufacturing, services)
      - loan_inr >= 1000000
    bars: [is_defaulter]
    benefit: {kind: loan, amount: "min(loan_inr, 10000000)"}
    form: [new_venture, loan_inr, project_cost_inr]
    amendable: {1000000: [800000, 1500000]}
    uptake: 0
    source: Financial Express; Officers Pulse
    simplified: The age limit is met at 18. Firms are left out.

  WEAVERS_MUDRA:
    name: Margin money for handloom weavers
    core: true
    needs: [occupation == weaver, loan_inr > 0]
    benefit: {kind: grant, amount: "min(percent(20, loan_inr), 25000)"}
    form: [occupation, loan_inr, annual_income_inr]
    amendable: {20: [15, 25], 25000: [10000, 30000]}
    source: Indian Bank; infocroft.com; findyoursme.com
    simplified: Only an individual's margin money counts.

  PMVVY:
    name: Vaya Vandana pension plan
    core: true
    closes: 2023-03-31
    needs: [age >= 60]
    benefit: {kind: interest, amount: "percent(7.4, min(deposit_inr, 1500000))"}
    form: [age, deposit_inr, nominee_name]
    amendable: {60: [58, 65], 1500000: [750000, 2000000]}
    source: DNA; Housing.com (both written just before it closed)

  IGNOAPS:
    name: Old-age pension
    needs: [is_bpl, age >= 60]
    benefit: {kind: cash, amount: 12 * (500 if age >= 80 else 200)}
    form: [age, ration_card_number, village]
    amendable: {60: [58, 65], 200: [350, 400]}
    source: The Indian Iris; IAS4Sure; the yojana-sathi repository
    simplified: The central share alone.

  IGNWPS:
    name: Widow's pension
    needs: [is_bpl, gender == female, marital_status == widowed, age >= 40]
    benefit: {kind: cash, amount: 12 * (500 if age >= 80 else 300)}
    form: [age, marital_status, ration_card_number]
    amendable: {40: [35, 45], 300: [400, 450]}
    source: The yojana-sathi repository
    simplified: No upper age, though older pages give 59.

  IGNDPS:
    name: Disability pension
    needs: [is_bpl, age >= 18, disability_percent >= 80]
    benefit: {kind: cash, amount: 12 * (500 if age >= 80 else 300)}
    form: [age, disability_percent, ration_card_number]
    amendable: {18: [16, 21], 300: [400, 450]}
    source: The yojana-sathi repository
    simplified: Exactly 80% qualifies; the sources differ on it.

  NFBS:
    name: Family benefit on a death
    needs: [is_bpl, 18 <= earner_died_at_age <= 59]
    benefit: {kind: grant, amount: 20000}
    form: [earner_died_at_age, ration_card_number, annual_family_income_inr]
    amendable: {59: [54, 64], 20000: [30000, 40000]}
    source: The Indian Iris; IAS4Sure

  ANNAPURNA:
    name: Free grain in old age
    needs: [is_bpl, age >= 65]
    bars: [holds(IGNOAPS)]
    benefit: {kind: cash, amount: 12 * 10 * 25}
    form: [age, ration_card_number, village]
    amendable: {65: [60, 70], 25: [30, 35]}
    source: The Indian Iris; IAS4Sure
    simplified: The 10 kg a month are priced at a notional Rs 25.
    unverified: The age of 65.

  PMMVY:
    name: Maternity benefit
    needs:
      - newborn in (first_child, second_child_girl)
      - days_since_birth <= 270
      - annual_family_income_inr < 800000 or caste in (SC, ST)
    bars: [is_govt_employee]
    benefit: {kind: grant, amount: 6000 if newborn == second_child_girl else 5000}
    form: [newborn, days_since_birth, annual_family_income_inr]
    amendable: {270: [180, 330], 800000: [600000, 1000000], 5000: [5500, 7000]}
    uptake: 0
    source: The SchemaLogic repository and one other
    simplified: The limits on the mother's age are left out. Two of its ten routes are kept.
    unverified: The bar on government staff.

  JSY:
    name: Janani Suraksha Yojana
    needs:
      - delivery in (public_facility, accredited_hospital, home)
      - is_bpl or (caste in (SC, ST) and delivery != home) or (state in JSY_STATES and delivery == public_facility)
    benefit:
      kind: grant
      amount: >-
        500 if delivery == home else (1400 if area_type == rural else 1000) if state in JSY_STATES
        else (700 if area_type == rural else 600)
    form: [delivery, area_type, village]
    amendable: {1400: [1800, 2000], 700: [900, 1200]}
    source: akuva.in; Business Standard
    simplified: No limit on age or birth order; the sources differ on both. Only states that cases use are listed.

  PM_SYM:
    name: Pension for unorganised workers
    needs: [occupation in UNORGANISED, 18 <= age <= 40, annual_income_inr <= 180000]
    bars: [has_epfo_or_esic, is_income_taxpayer]
    benefit: {kind: pension, amount: 12 * 3000}
    form: [occupation, annual_income_inr, nominee_name]
    amendable: {40: [35, 45], 180000: [144000, 216000], 3000: [3500, 5000]}
    source: The yojana-sathi repository
    simplified: Exactly Rs 15,000 a month qualifies; the FAQ words it both ways. NPS and contributions are left out.

  PM_KMY:
    name: Pension for small farmers
    needs: [occupation == farmer, 18 <= age <= 40, land_ownership_acres <= 5]
    bars: [has_epfo_or_esic, holds(PM_SYM)]
    benefit: {kind: pension, amount: 12 * 3000}
    form: [land_ownership_acres, survey_number, nominee_name]
    amendable: {40: [35, 45], 5: [4, 7], 3000: [3500, 4000]}
    source: DNA; teacherfriend.in
    simplified: 5 acres stand for 2 hectares. NPS and contributions are left out.
    unverified: The bar on members of PM_SYM.

  NPS_TRADERS:
    name: Pension for traders
    needs: [occupation == shopkeeper, 18 <= age <= 40, turnover_inr <= 15000000]
    bars: [is_income_taxpayer, has_epfo_or_esic, holds(PM_SYM)]
    benefit: {kind: pension, amount: 12 * 3000}
    form: [turnover_inr, age, nominee_name]
    amendable: {40: [35, 45], 15000000: [10000000, 18000000], 3000: [4000, 4500]}
    source: The yojana-sathi repository
    simplified: NPS and contributions are left out.
    unverified: The amount of the pension.

  E_SHRAM:
    name: Register of unorganised workers
    needs: [occupation in UNORGANISED, 16 <= age <= 59]
    bars: [has_epfo_or_esic, is_income_taxpayer]
    benefit: {kind: registration, amount: 0}
    form: [occupation, annual_income_inr, nominee_name]
    amendable: {59: [55, 64]}
    uptake: 50
    source: The yojana-sathi repository
    unverified: The upper age.

  PM_SVANIDHI:
    name: Loan for street vendors
    needs: [occupation == street_vendor, area_type == urban, has_vending_certificate]
    benefit: {kind: loan, amount: "15000 if application_date >= '2025-08-01' else 10000"}
    form: [occupation, annual_income_inr, village]
    amendable: {15000: [20000, 25000], 10000: [12000, 12500]}
    source: Press Information Bureau
    simplified: The first loan alone. Every town is covered. Lending ends in March 2030, after any case's date.
    unverified: The need for a vending certificate.

  PM_VISHWAKARMA:
    name: Toolkit for artisans
    opens: 2023-09-17
    needs: [occupation in ARTISANS, age >= 18]
    bars: [family(is_govt_employee), holds(PMEGP)]
    benefit: {kind: grant, amount: 15000}
    form: [occupation, ration_card_number, annual_income_inr]
    amendable: {18: [16, 21], 15000: [20000, 25000]}
    source: The yojana-sathi repository; Kalam Times; HT Syndication
    simplified: Seven of the 18 trades. The stipend, the loans and the limit of one a family are left out.
    unverified: The opening date.

  PMJDY:
    name: Jan Dhan bank account
    needs: [age >= 10, not has_bank_account]
    benefit: {kind: insurance, amount: 200000}
    form: [occupation, village, nominee_name]
    amendable: {10: [12, 14], 200000: [100000, 300000]}
    uptake: 0
    source: The yojana-sathi and yojanamitra_ym repositories
    simplified: The overdraft is left out.

  NMMS:
    name: Means-cum-merit scholarship
    needs:
      - course == class_9_10
      - is_govt_school
      - annual_family_income_inr <= 350000
      - last_exam_percent >= 55 or (caste in (SC, ST) and last_exam_percent >= 50)
    benefit: {kind: cash, amount: 12000}
    form: [last_exam_percent, roll_number, annual_family_income_inr]
    amendable: {350000: [250000, 450000], 55: [60, 65], 12000: [15000, 18000]}
    source: Ministry of Education
    simplified: Entry is in class 9 or 10, on the last exam. The selection test and the limit on places are left out.

  PM_USP_CSSS:
    name: Central scholarship for college
    needs: ["course in (degree, professional_degree)", board_percentile > 80, annual_family_income_inr <= 450000]
    bars: [holds(NSP_SC_SCHOLARSHIP), holds(NSP_OBC_SCHOLARSHIP)]
    benefit: {kind: cash, amount: 12000}
    form: [board_percentile, roll_number, annual_family_income_inr]
    amendable: {80: [75, 85], 450000: [350000, 600000], 12000: [10000, 16000]}
    source: athrav.in
    simplified: The rate of the first three years. Gap years and the limit on places are left out.

  SCSS:
    name: Senior citizens' savings
    needs: [age >= 60 or (occupation == retired and age >= 55), deposit_inr >= 1000]
    benefit: {kind: interest, amount: "percent(8.2, min(deposit_inr, 3000000))"}
    form: [age, deposit_inr, nominee_name]
    amendable: {55: [52, 58], 3000000: [1000000, 1500000]}
    source: Moneycontrol; helloscholar.in; finodha.in
    simplified: The rate of 2024. The route for defence staff is left out.

  PMAY_U_2:
    name: Urban housing
    opens: 2024-09-01
    needs: [area_type == urban, age >= 18, house_type != pucca, annual_family_income_inr <= 900000]
    benefit: {kind: grant, amount: 250000 if annual_family_income_inr <= 300000 else 180000}
    form: [house_type, annual_family_income_inr, village]
    amendable: {900000: [600000, 1000000], 250000: [200000, 275000], 180000: [150000, 200000]}
    uptake: 15
    source: India TV
    simplified: Both benefits are paid at their maximum. An adult applies. The 20-year bar is left out.
    unverified: The opening date, and the bar on owning a pucca house.
